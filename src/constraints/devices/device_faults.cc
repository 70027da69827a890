#include "constraints/devices/device_faults.h"

#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/cut_text.h"

namespace alicorn::constraints {
namespace {

using Kind = ClaimFault::Kind;
using MaybeFault = std::optional<ClaimFault>;
using SelectorsOfEach = std::vector<std::vector<Selector>>;

MaybeFault first_fault_in(
    const DeviceNeeds& needs,
    absl::FunctionRef<MaybeFault(const std::vector<DeviceAlternative>&, const SelectorsOfEach&)> check) {
  const auto check_claim = [&](const Requests& claim) -> MaybeFault {
    for (std::size_t i = 0; claim && i < claim->requests.size(); ++i) {
      if (MaybeFault fault = check(claim->requests[i], claim.attached()[i])) return fault;
    }
    return std::nullopt;
  };
  for (const ClaimNeed& claim : needs.claims) {
    if (MaybeFault fault = check_claim(claim.requests)) return fault;
  }
  return std::nullopt;
}

// The first selector of the class, or else of the request, for which `error_of` is not empty.
MaybeFault selector_fault(const DeviceAlternative& request, const DeviceClass& device_class,
                          std::span<const Selector> own, absl::FunctionRef<std::string(const Selector&)> error_of) {
  constexpr std::size_t kLongestQuote = 200;
  for (const bool is_own : {false, true}) {
    for (const Selector& selector : is_own ? own : std::span(device_class.selectors)) {
      const std::string error = error_of(selector);
      if (error.empty()) continue;
      return ClaimFault{.kind = is_own ? Kind::RequestSelector : Kind::ClassSelector,
                        .claim = is_own ? request.name : request.device_class,
                        .detail = fmt::format("{:?}: {}", cut_to(selector->expression, kLongestQuote), error)};
    }
  }
  return std::nullopt;
}

MaybeFault fault_of(const DeviceAlternative& request, std::span<const Selector> selectors, const Devices& devices) {
  const DeviceClass* device_class = devices.classes.find(request.device_class);
  if (device_class == nullptr) return ClaimFault{.kind = Kind::ClassMissing, .claim = request.device_class};
  if (const std::string& feature = device_class->spec->unsupported; !feature.empty())
    return ClaimFault{.kind = Kind::ClassUnsupported, .claim = request.device_class, .detail = feature};
  return selector_fault(request, *device_class, selectors,
                        [](const Selector& selector) { return selector.attached().error; });
}

// `any_device` tries a test on the devices in question, until one passes that could serve the request.
MaybeFault failing_selector_among(const DeviceNeeds& needs, const Devices& devices, const auto& any_device) {
  return first_fault_in(needs, [&](const auto& alternatives, const SelectorsOfEach& selectors) -> MaybeFault {
    MaybeFault fault;
    for (std::size_t i = 0; i < alternatives.size(); ++i) {
      const DeviceClass& device_class = *devices.classes.find(alternatives[i].device_class);
      const auto is_selected = [&](const Device& device) {
        const Verdict verdict = devices.classes.selects(device_class, selectors[i], device);
        const auto error_of = [&](const Selector& selector) { return devices.selectors.error_of(selector, device); };
        if (verdict == Verdict::Error && !fault)
          fault = selector_fault(alternatives[i], device_class, selectors[i], error_of);
        return verdict == Verdict::Selected;
      };
      if (any_device(alternatives[i], is_selected)) return std::nullopt;
    }
    return fault;
  });
}

}  // namespace

MaybeFault find_device_fault(const DeviceNeeds& needs, const Devices& devices) {
  if (needs.fault) return needs.fault;
  return first_fault_in(needs, [&](const auto& alternatives, const SelectorsOfEach& selectors) -> MaybeFault {
    for (std::size_t i = 0; i < alternatives.size(); ++i) {
      if (MaybeFault fault = fault_of(alternatives[i], selectors[i], devices)) return fault;
    }
    return std::nullopt;
  });
}

MaybeFault find_failing_selector(const DeviceNeeds& needs, const Devices& devices) {
  return failing_selector_among(
      needs, devices, [&](const DeviceAlternative&, const auto& test) { return devices.pools.any_device(test); });
}

MaybeFault find_failing_selector(const DeviceNeeds& needs, const Devices& devices, NodeId node) {
  return failing_selector_among(needs, devices, [&](const DeviceAlternative& request, const auto& test) {
    const auto could_serve = [&](const Device* device) { return test(*device) && !request.takes_all; };
    return std::ranges::any_of(devices.pools.of(node).devices, could_serve);
  });
}

}  // namespace alicorn::constraints
