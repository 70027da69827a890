#include "constraints/devices/selectors.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <variant>

#include "base/overloaded.h"
#include "cel/selector.h"

namespace alicorn::constraints {
namespace {

// A name without a domain has that of the driver.
std::pair<std::string_view, std::string_view> domain_and_name(std::string_view key, std::string_view driver) {
  const std::size_t slash = key.find('/');
  return slash == std::string_view::npos ? std::pair(driver, key)
                                         : std::pair(key.substr(0, slash), key.substr(slash + 1));
}

cel::Device variable_for(const Device& device) {
  const std::string& driver = device.state->driver;
  cel::Device variable(driver, device.spec->allows_multiple_allocations);
  const Overloaded convert{[](const DeviceVersion& version) { return cel::Attribute(cel::Version{version.text}); },
                           [](const auto& value) { return cel::Attribute(value); }};
  for (const auto& [key, attribute] : device.spec->attributes) {
    const auto [domain, name] = domain_and_name(key, driver);
    variable.add_attribute(domain, name, std::visit(convert, attribute));
  }
  for (const auto& [key, capacity] : device.spec->capacity) {
    const auto [domain, name] = domain_and_name(key, driver);
    variable.add_capacity(domain, name, capacity.text);
  }
  return variable;
}

}  // namespace

Selector Selectors::intern(const std::string& expression, std::uint64_t most_steps) {
  Selector selector = selectors_.intern(SelectorKey{.expression = expression, .most_steps = most_steps});
  SelectorState& state = selector.attached();
  if (state.compiled || !state.error.empty()) return selector;
  const std::uint64_t regex_steps = cel::limits::kLiteralRegexSteps * std::min(most_steps, kStepsForPod) / kStepsForPod;
  if (auto compiled = cel::Selector::compile(expression, regex_steps)) {
    state.compiled = std::make_shared<const cel::Selector>(*std::move(compiled));
  } else {
    state.error = std::move(compiled.error());
  }
  return selector;
}

Requests Selectors::intern(const DeviceRequests& requests, std::uint64_t steps_per_selector) {
  Requests interned = requests_.intern(RequestsKey{requests, steps_per_selector});
  if (!interned.attached().empty()) return interned;
  for (const std::vector<DeviceAlternative>& request : requests.requests) {
    auto& alternatives = interned.attached().emplace_back();
    for (const DeviceAlternative& alternative : request) {
      std::vector<Selector>& selectors = alternatives.emplace_back();
      for (const std::string& expression : alternative.selectors)
        selectors.push_back(intern(expression, steps_per_selector));
    }
  }
  return interned;
}

Verdict Selectors::evaluate(std::span<const Selector> selectors, const Device& device) const {
  for (const Selector& selector : selectors) {
    if (const Verdict verdict = evaluate(selector, device); verdict != Verdict::Selected) return verdict;
  }
  return Verdict::Selected;
}

std::string Selectors::error_of(const Selector& selector, const Device& device) const {
  const SelectorState& state = selector.attached();
  if (evaluate(selector, device) != Verdict::Error) return "";
  if (!state.compiled) return state.error;
  return state.compiled->evaluate(variable_for(device), selector->most_steps).matches.error();
}

// Neither bit is set for a device that has not been evaluated, and both are for an error.
Verdict Selectors::evaluate(const Selector& selector, const Device& device) const {
  SelectorState& state = selector.attached();
  if (!state.compiled) return Verdict::Error;
  std::vector<bool>& bits = state.verdicts;
  if (std::exchange(state.numbering, pools_.numbering()) != pools_.numbering()) bits.clear();
  const std::size_t yes = 2 * device.number;
  const std::size_t no = yes + 1;
  if (no >= bits.size()) bits.resize(no + 1);
  if (!bits[yes] && !bits[no]) {
    const cel::Verdict verdict = state.compiled->evaluate(variable_for(device), selector->most_steps);
    steps_ += verdict.steps;
    bits[yes] = verdict.matches.value_or(true);
    bits[no] = !verdict.matches.value_or(false);
  }
  if (!bits[no]) return Verdict::Selected;
  return bits[yes] ? Verdict::Error : Verdict::NotSelected;
}

}  // namespace alicorn::constraints
