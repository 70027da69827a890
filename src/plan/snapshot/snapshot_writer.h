#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "codec/kinds.h"

namespace alicorn::plan {

// Makes a snapshot of the API server's lists, one object to a line.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(Instant now);

  // Each takes one page of a list, and returns its continue token: empty after the last page, or nullopt if the text is
  // not a list.
  std::optional<std::string> add_page(const codec::Kind& kind, std::string_view page);
  std::optional<std::string> add_config_maps(std::string_view page);

  std::string finish() &&;

 private:
  void add_line(const std::string& object);
  void write_config_maps(const std::vector<std::string>& maps);

  std::string text_;
  // The unpruned ConfigMaps by namespace, until it is known which are the scheduler's, and which entry is the queue
  // file.
  std::map<std::string, std::vector<std::string>> config_maps_;
  // The pods that matter only if we serve their scheduler name, until that is known.
  std::map<std::string, std::vector<std::string>> by_scheduler_;
};

}  // namespace alicorn::plan
