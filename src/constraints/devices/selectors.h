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
  // A pod's distinct selectors run for every device of the cluster, so they share one allowance equally.
  static constexpr std::size_t kMostForPod = 64;
  static constexpr std::uint64_t kStepsForPod = 6'400;
  static constexpr std::uint64_t kStepsForClass = 200'000;  // Each of its selectors, which an administrator wrote.

  explicit Selectors(const Pools& pools) : pools_(pools) {}

  Selector intern(const std::string& expression, std::uint64_t most_steps);
  Requests intern(const DeviceRequests& requests, std::uint64_t steps_per_selector = kStepsForPod);
  std::size_t size() const { return selectors_.size() + requests_.size(); }

  // In order, up to the first that does not select the device.
  Verdict evaluate(std::span<const Selector> selectors, const Device& device) const;
  // Empty if the selector gives none for the device.
  std::string error_of(const Selector& selector, const Device& device) const;
  std::uint64_t take_steps() const { return std::exchange(steps_, 0); }

 private:
  Verdict evaluate(const Selector& selector, const Device& device) const;

  const Pools& pools_;
  Interner<SelectorKey, SelectorState> selectors_;
  Interner<RequestsKey, std::vector<std::vector<std::vector<Selector>>>> requests_;
  mutable std::uint64_t steps_ = 0;
};

}  // namespace alicorn::constraints
