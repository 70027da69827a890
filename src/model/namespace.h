#pragma once

#include <string>
#include <vector>

#include "base/listed.h"
#include "config/queue_file.h"

namespace alicorn {

struct NamespaceSpec {
  std::string name;
  std::string uid;
  StringMap labels;
  std::string parent_queue;
  Quota quota;                        // For the dynamic queue that its applications land in.
  std::vector<std::string> warnings;  // One for each annotation that was ignored.

  bool operator==(const NamespaceSpec&) const = default;
};

using Namespaces = Listed<std::string, NamespaceSpec>;

}  // namespace alicorn
