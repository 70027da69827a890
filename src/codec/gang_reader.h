#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <expected>
#include <memory>
#include <string>
#include <string_view>

#include "codec/gang_policy.h"
#include "codec/limit_check.h"
#include "model/gang.h"

namespace alicorn::codec {

// Reads the gangs that pods declare. Every placeholder repeats its gang's annotation, so all pods with the same one
// share its parsed form.
class GangReader {
 public:
  // Returns null if the gang has no members, or is past a limit. The error is a warning for the pod's owner.
  std::expected<std::shared_ptr<const GangSpec>, std::string> read(std::string_view task_groups,
                                                                   const GangPolicy& policy, LimitCheck& check);

 private:
  void forget_unused();

  absl::flat_hash_map<std::size_t, std::weak_ptr<const GangSpec>> known_;  // Keyed by a hash of annotation and policy.
  std::size_t last_in_use_ = 0;
};

}  // namespace alicorn::codec
