#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string>
#include <utility>

#include "config/problems.h"
#include "config/written_file.h"

namespace alicorn {

// A rule's static path is what the fixed rules at the inner end of its chain of parents spell out. This checks that the
// path can be used in the configured tree.
class StaticPathCheck {
 public:
  explicit StaticPathCheck(const WrittenQueue& root);

  // The rule and its parents must have passed their own checks.
  void check(const WrittenRule& rule, Problems& problems) const;

 private:
  void index(const WrittenQueue& queue);

  const WrittenQueue& root_;
  absl::flat_hash_map<std::pair<const WrittenQueue*, std::string>, const WrittenQueue*> children_;
  absl::flat_hash_set<const WrittenQueue*> unreliable_;  // Queues in which another error may be hiding a child.
};

}  // namespace alicorn
