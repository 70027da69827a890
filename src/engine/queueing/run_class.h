#pragma once

#include <cstddef>

#include "engine/state/pod.h"

namespace alicorn::engine {

// What the pods of a class have in common in their run time. Whether they may borrow is judged by the first of them.
struct RunClass {
  Duration limit = kNoLimit;  // In steps of an eighth or less, so that near-equal pods share a class. Exact in a gang.
  std::size_t kind = 0;       // A hash of whatever their guess goes by. Only in a queue that lends on guesses.

  bool operator==(const RunClass&) const = default;
};

RunClass run_class_of(const Pod& pod);

}  // namespace alicorn::engine
