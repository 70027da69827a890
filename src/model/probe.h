#pragma once

#include <cstdint>

namespace alicorn {

// Lets whoever has a clock time the parts of a step. It is called on the engine's thread, and decides nothing.
class Probe {
 public:
  enum class Part : std::uint8_t {
    Ordering,    // Finding the next unit in the order.
    Decision,    // One decision, fruitless or not. The two below lie within it.
    NodeSearch,  // Fruitful if a node was found.
    Preemption,
  };

  virtual ~Probe() = default;
  virtual void begin(Part part) = 0;
  virtual void end(Part part, bool fruitful) = 0;
};

}  // namespace alicorn
