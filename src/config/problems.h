#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn {

struct ConfigProblem {
  int line = 0;  // Counted from 1. It is 0 if the problem is not on one line.
  std::string cause;
  std::string fix;
};

// "queues.yaml:41: <cause> <fix>"
std::string describe(const ConfigProblem& problem, std::string_view file_name);

// Collects what is wrong with one file.
class Problems {
 public:
  // This bound keeps a report from growing far larger than its file.
  static constexpr std::size_t kMostListed = 1000;

  // In place of a line for stop(), if the file is too large or too deep, and not malformed.
  static constexpr int kPastALimit = 0;

  void add(int line, std::string cause, std::string fix);
  // Adds a problem past which the file cannot be read, and says so in its fix. The parser noticed it on `noticed_at`.
  void stop(ConfigProblem problem, int noticed_at);
  std::optional<int> stopped_at() const { return stopped_at_; }
  // Counts every call of add(), including problems that are not listed.
  std::size_t count() const { return count_; }
  // Whether the text is plainly no queue file, so that further checks would only cost time and memory.
  bool too_many() const { return count_ > 100 * kMostListed; }
  std::vector<ConfigProblem> in_line_order() const;

 private:
  std::vector<ConfigProblem> listed_;
  std::set<std::pair<int, std::string>> seen_;  // Avoids repeating an anchor's problem at each of its aliases.
  std::size_t count_ = 0;
  bool left_out_ = false;
  std::optional<int> stopped_at_;
};

}  // namespace alicorn
