#include "harness/random/shrink.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace alicorn::test {
namespace {

// The line without one of its entries, for each entry of each YAML map or list in it.
Lines without_one_entry(const std::string& line, std::size_t from) {
  Lines shorter;
  std::vector<std::size_t> starts = {from};
  const auto end_entry = [&](std::size_t end, bool is_last) {
    std::size_t start = starts.back();
    if (is_last && line[start - 2] == ',') start -= 2;
    if (!is_last) end += 2;
    shorter.push_back(line.substr(0, start) + line.substr(end));
    starts.back() = end;
  };
  for (std::size_t i = from; i < line.size(); ++i) {
    if (line[i] == '{' || line[i] == '[') starts.push_back(i + 1);
    if (line[i] == ',') end_entry(i, /*is_last=*/false);
    if (line[i] != '}' && line[i] != ']') continue;
    end_entry(i, /*is_last=*/true);
    starts.pop_back();
  }
  end_entry(line.size(), /*is_last=*/true);
  if (shorter.back().ends_with(' ')) shorter.back().pop_back();
  std::erase(shorter, line);  // An empty map has no entry to lose.
  return shorter;
}

// "pod a-1..3" as "pod a-1" and as "pod a-1..2".
Lines with_fewer_pods(const std::string& line, std::size_t dots) {
  const std::size_t end = std::min(line.find(' ', dots), line.size());
  const int last = std::stoi(line.substr(dots + 2));
  Lines shorter = {line.substr(0, dots) + line.substr(end)};
  if (last - 1 > std::stoi(line.substr(line.rfind('-', dots) + 1))) {
    shorter.push_back(line.substr(0, dots + 2) + std::to_string(last - 1) + line.substr(end));
  }
  return shorter;
}

Lines simpler_forms(const std::string& line) {
  const std::size_t after_command = line.find(' ');
  if (after_command == std::string::npos || line.starts_with("partition ") || line.starts_with("answer ")) return {};
  std::size_t space = line.starts_with("step ") ? after_command : line.find(' ', after_command + 1);
  if (line.starts_with("queue ")) return space == std::string::npos ? Lines() : without_one_entry(line, space + 1);

  Lines shorter;
  if (const std::size_t dots = line.find(".."); dots != std::string::npos) shorter = with_fewer_pods(line, dots);
  while (space != std::string::npos) {
    const std::size_t next = line.find(' ', space + 1);
    shorter.push_back(line.substr(0, space) + line.substr(std::min(next, line.size())));
    space = next;
  }
  return shorter;
}

class Shrinker {
 public:
  Shrinker(Lines failing, const Reproducer& reproduce) : best_(std::move(failing)), reproduce_(reproduce) {}

  Lines run() {
    for (Lines before; before != best_;) {
      before = best_;
      for (std::size_t length = best_.size() / 2; length > 0; length /= 2) drop_runs_of(length);
      for (std::size_t i = 0; i < best_.size(); ++i) simplify(i);
    }
    return best_;
  }

 private:
  bool adopt(const Lines& candidate) {
    std::optional<Lines> played = reproduce_(candidate);
    if (played) best_ = std::move(*played);
    return played.has_value();
  }

  // From the end, so that what has yet to be tried stays where it is.
  void drop_runs_of(std::size_t length) {
    for (std::size_t end = best_.size(); end >= length; end = std::min(end - length, best_.size())) {
      Lines candidate = best_;
      const auto last = candidate.begin() + static_cast<std::ptrdiff_t>(end);
      candidate.erase(last - static_cast<std::ptrdiff_t>(length), last);
      adopt(candidate);
    }
  }

  void simplify(std::size_t index) {
    const auto adopt_form = [&](const std::string& form) {
      Lines candidate = best_;
      candidate[index] = form;
      return adopt(candidate);
    };
    while (index < best_.size() && std::ranges::any_of(simpler_forms(best_[index]), adopt_form)) {
    }
  }

  Lines best_;
  const Reproducer& reproduce_;
};

}  // namespace

Lines shrink(Lines failing, const Reproducer& reproduce) { return Shrinker(std::move(failing), reproduce).run(); }

}  // namespace alicorn::test
