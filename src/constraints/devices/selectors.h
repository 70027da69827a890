#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "constraints/devices/device_needs.h"
#include "constraints/devices/pools.h"

namespace alicorn::constraints {

enum class Verdict : std::uint8_t { Selected, NotSelected, Error };

// Compiles each distinct CEL expression once, and evaluates it once for each device.
class Selectors {
 public:
  // An expression runs for every device of the cluster. Past the first of these, it may take the second for each.
  static constexpr std::uint64_t kFreeSteps = 200'000;
  static constexpr std::uint64_t kStepsPerDevice = 500;

  explicit Selectors(const Pools& pools) : pools_(pools) {}

  Selector intern(const std::string& expression);
  Requests intern(const DeviceRequests& requests);
  std::size_t size() const { return selectors_.size() + requests_.size(); }

  // In order, up to the first that does not select the device.
  Verdict evaluate(std::span<const Selector> selectors, const Device& device) const;
  std::uint64_t take_steps() const { return std::exchange(steps_, 0); }

 private:
  Verdict evaluate(SelectorState& selector, const Device& device) const;
  Verdict run(SelectorState& selector, const Device& device) const;

  const Pools& pools_;
  Interner<std::string, SelectorState> selectors_;
  Interner<DeviceRequests, std::vector<std::vector<std::vector<Selector>>>> requests_;
  mutable std::uint64_t steps_ = 0;
};

}  // namespace alicorn::constraints
