#include "cel/selector.h"

#include <cstdint>
#include <string>

#include "base/check.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

// The input is an attribute and a capacity too, so that their readers see any bytes.
cel::Device device_described_by(std::string_view input) {
  cel::Device device("gpu", false);
  device.add_attribute("gpu", "model", std::string("A100"));
  device.add_attribute("gpu", "cores", std::int64_t{108});
  device.add_attribute("gpu", "shared", true);
  device.add_attribute("gpu", "firmware", cel::Version{"8.1.2-rc.1"});
  device.add_attribute("gpu", "unknown", std::monostate());
  device.add_attribute("input", "text", std::string(input));
  device.add_attribute("input", "version", cel::Version{std::string(input)});
  device.add_capacity("gpu", "memory", "40Gi");
  device.add_capacity("input", "amount", input);
  return device;
}

bool is_short_line(std::string_view text) { return is_message(text) && text.size() < 400 && !text.contains('\n'); }

}  // namespace

bool feed_selector(std::string_view input) {
  constexpr std::uint64_t kSteps = 20'000;
  const cel::Device device = device_described_by(input);
  const auto selector = cel::Selector::compile(input);
  if (!selector) {
    check(is_short_line(selector.error()), "a refusal is one short line");
    return false;
  }
  const cel::Verdict verdict = selector->evaluate(device, kSteps);
  check(verdict.steps > 0 && verdict.steps <= kSteps, "an evaluation stays within its steps");
  check(verdict.matches || is_short_line(verdict.matches.error()), "an error is one short line");
  check(selector->evaluate(device, verdict.steps).matches == verdict.matches, "the steps that it took are enough");
  check(!selector->evaluate(device, verdict.steps - 1).matches, "one step fewer is not enough");
  return true;
}

}  // namespace alicorn::fuzz
