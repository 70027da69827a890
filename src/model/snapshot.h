#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/time.h"
#include "config/configuration.h"
#include "model/facts.h"

namespace alicorn {

// A cluster at one moment.
struct Snapshot {
  Instant now;
  std::shared_ptr<const Configuration> configuration;
  std::vector<Fact> objects;
  std::size_t objects_left_out = 0;            // For being more than was asked for. `objects` is then empty.
  SortedMap<std::vector<std::string>> groups;  // Of the users whom the resolver has been asked about.
  std::vector<std::string> notes;              // What had to be assumed.
};

}  // namespace alicorn
