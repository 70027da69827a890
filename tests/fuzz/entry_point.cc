#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "base/check.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

const Target& chosen_target() {
  const char* name = std::getenv("FUZZ_TARGET");
  const auto* found = std::ranges::find(kTargets, name == nullptr ? "" : name, &Target::name);
  check(found != kTargets.end(), "FUZZ_TARGET names a folder of tests/fuzz/seeds");
  return *found;
}

}  // namespace
}  // namespace alicorn::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto& target = alicorn::fuzz::chosen_target();
  target.feed({reinterpret_cast<const char*>(data), size});
  return 0;
}
