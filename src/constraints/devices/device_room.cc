#include "constraints/devices/device_room.h"

#include <algorithm>
#include <array>

#include "constraints/devices/device_classes.h"

namespace alicorn::constraints {
namespace {

std::optional<Total> rounded_up(Amount asked, const DeviceCapacity& policy) {
  if (!policy.valid_values.empty()) {
    const auto valid = std::ranges::lower_bound(policy.valid_values, asked);
    return valid == policy.valid_values.end() ? std::nullopt : std::optional<Total>(*valid);
  }
  const Total min = policy.min.value_or(0);
  const Total step = std::max<Amount>(policy.step.value_or(1), 1);
  const Total amount = min + ((std::max<Total>(asked - min, 0) + step - 1) / step * step);
  return policy.max && amount > *policy.max ? std::nullopt : std::optional(amount);
}

double ratio_of(Total part, Amount whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

double largest_share_of_capacity(const DeviceLoad& load, const DeviceSpec& device) {
  double share = 0;
  for (const auto& [name, amount] : load.consumed) {
    if (const DeviceCapacity* capacity = find_value(device.capacity, name))
      share = std::max(share, ratio_of(amount, capacity->value));
  }
  return share;
}

double mean_share_of_counters(const auto& drawn, const SharedCounters& counters) {
  const SortedMap<Amount>& budget = counters.budget->counters;
  double sum = 0;
  for (const auto& [name, amount] : drawn) sum += ratio_of(amount, budget.at(name));
  return sum / static_cast<double>(std::max<std::size_t>(budget.size(), 1));
}

}  // namespace

double share_taken_by(const DeviceLoad& load, const Device& device) {
  const double of_device = load.shares == 0 ? 1 : largest_share_of_capacity(load, *device.spec);
  if (device.draws.empty()) return of_device;
  return of_device * mean_share_of_counters(device.draws.front().second->counters, *device.draws.front().first);
}

double least_share_left_for(const DeviceLoad& load, const Device& device) {
  if (load.shares == 0) return share_taken_by(load, device);
  if (!device.draws.empty() || device.spec->capacity.empty()) return 0;  // A partition in use draws nothing more.
  double share = 1;
  for (const auto& [name, capacity] : device.spec->capacity)
    share = std::min(share, ratio_of(load.consumed_of(name), capacity.value));
  return share;
}

std::optional<DeviceLoad> load_for(const DeviceAlternative& request, const DeviceSpec& device) {
  for (const auto& [name, amount] : request.capacity) {
    const DeviceCapacity* capacity = find_value(device.capacity, name);
    if (capacity == nullptr || capacity->value < amount) return std::nullopt;
  }
  if (!device.allows_multiple_allocations) return DeviceLoad{.exclusive = 1};
  DeviceLoad load{.shares = 1};
  for (const auto& [name, capacity] : device.capacity) {
    const Amount* asked = find_value(request.capacity, name);
    const std::optional<Total> amount =
        asked != nullptr ? rounded_up(*asked, capacity) : capacity.default_request.value_or(capacity.value);
    if (!amount || *amount > capacity.value) return std::nullopt;
    if (*amount != 0) load.consumed[name] = *amount;
  }
  return load;
}

const DeviceLoad& DeviceRoom::load_on(const Device& device) const {
  const DeviceState& state = device.state.attached();
  const std::array changes = {trial_.find(state), picks_.find(state)};
  const bool is_releasing = when_ == When::Soon && state.releasing.in_use();
  if (!is_releasing && changes[0] == nullptr && changes[1] == nullptr) return state.load;
  changed_load_ = state.load;
  if (is_releasing) changed_load_.add(state.releasing, -1);
  for (const DeviceLoad* change : changes) {
    if (change != nullptr) changed_load_.add(*change, 1);
  }
  return changed_load_;
}

bool DeviceRoom::is_full_for(const DeviceAlternative& request, const Device& device) const {
  const DeviceLoad& present = load_on(device);
  if (present.exclusive > 0) return true;
  return std::ranges::any_of(present.consumed, [&](const auto& used) {
    const DeviceCapacity* capacity = find_value(device.spec->capacity, used.first);
    const Amount* asked = find_value(request.capacity, used.first);
    if (capacity == nullptr) return false;
    const Amount least = asked != nullptr ? *asked : capacity->default_request.value_or(capacity->value);
    return least > 0 && used.second + least > capacity->value;
  });
}

bool DeviceRoom::fits(const Device& device, const DeviceLoad& load) {
  const DeviceLoad& present = load_on(device);
  if (present.in_use()) {
    const auto is_left = [&](const auto& wanted) {
      return present.consumed_of(wanted.first) + wanted.second <= device.spec->capacity.at(wanted.first).value;
    };
    return load.exclusive == 0 && present.exclusive <= 0 && present.shares < DeviceClasses::kMostShares &&
           std::ranges::all_of(load.consumed, is_left);
  }
  return std::ranges::all_of(device.draws, [&](const auto& draw) {
    SortedMap<Total>& drawn = drawn_from(*draw.first);
    return std::ranges::all_of(draw.second->counters, [&](const auto& counter) {
      return drawn[counter.first] + counter.second <= draw.first->budget->counters.at(counter.first);
    });
  });
}

// A device draws on its counters once, however many share it.
void DeviceRoom::take(const Device& device, const DeviceLoad& load, int sign) {
  if (sign < 0) picks_.add(device.state.attached(), load, sign);
  if (!device.draws.empty() && !load_on(device).in_use()) {
    for (const auto& [counters, draw] : device.draws) {
      SortedMap<Total>& drawn = drawn_from(*counters);
      for (const auto& [name, amount] : draw->counters) drawn[name] += Total{sign} * amount;
    }
  }
  if (sign > 0) picks_.add(device.state.attached(), load, sign);
}

double DeviceRoom::fullness_of(const Device& device) {
  double fullness = largest_share_of_capacity(load_on(device), *device.spec);
  for (const auto& [counters, draw] : device.draws)
    fullness = std::max(fullness, mean_share_of_counters(drawn_from(*counters), *counters));
  return fullness;
}

SortedMap<Total>& DeviceRoom::drawn_from(const SharedCounters& counters) {
  const auto [entry, is_new] = drawn_.try_emplace(&counters);
  if (!is_new) return entry->second;
  for (const auto& [device, draw] : counters.draws) {
    if (!load_on(*device).in_use()) continue;
    for (const auto& [name, amount] : draw->counters) entry->second[name] += amount;
  }
  return entry->second;
}

}  // namespace alicorn::constraints
