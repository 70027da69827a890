#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "model/pod.h"

namespace alicorn {

// The pods of an application differ in little but their names. This lets each share what it has in common with the
// latest one, so that a thousand executors hold one copy of their labels, requests and constraints.
class SpecSharing {
 public:
  PodSpecPtr share(PodSpec pod);

 private:
  static constexpr std::size_t kSlots = 4096;

  // By a hash of the namespace, application and task group. A collision costs only memory.
  std::vector<std::weak_ptr<const PodSpec>> latest_{kSlots};
  // By their hash. Few sizes and ranks are in use, so an application shares these even with others.
  std::vector<Shared<ResourceMap>> requests_{kSlots};
  std::vector<Shared<StringMap>> own_labels_{kSlots};
};

}  // namespace alicorn
