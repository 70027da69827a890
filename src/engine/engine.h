#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"
#include "model/record.h"
#include "model/view.h"

namespace alicorn {

// The scheduler as a function: the same facts in the same batches give the same effects.
class Engine {
 public:
  Engine();
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  // Takes in a batch of facts, which should start with the time. It places nothing.
  void observe(std::span<const Fact> facts);
  // Returns all effects since it was last called. A long pass yields, by asking to be woken at once.
  Effects decide();

  Effects step(std::span<const Fact> facts) {
    observe(facts);
    return decide();
  }

  // What happened in the latest step. The next one drops any that were not taken.
  std::vector<Record> take_records();

  ClusterView view(ViewScope scope) const;

  // Recounts every total and index from scratch, slowly. Returns a line for each one that is wrong.
  std::vector<std::string> audit() const;

  // Drops every remembered refusal. At rest, the next step must still decide nothing.
  void forget_refusals();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace alicorn
