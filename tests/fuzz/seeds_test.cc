#include <gtest/gtest.h>

#include <cstddef>
#include <filesystem>
#include <string>

#include "base/read_file.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

class FuzzTarget : public testing::TestWithParam<Target> {};

// A seed that is refused at the door would leave the fuzzer nothing to start from.
TEST_P(FuzzTarget, AcceptsItsSeedsAndRefusesSomeThatAreCutShort) {
  const Target& target = GetParam();
  int refused = 0;
  const auto folder = std::filesystem::path(ALICORN_SOURCE_DIR) / "tests/fuzz/seeds" / target.name;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string seed = read_file(file).value();
    EXPECT_TRUE(target.feed(seed)) << file;
    for (std::size_t size = 0; size < seed.size(); size += 1 + seed.size() / 16) {
      if (!target.feed(seed.substr(0, size))) ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, testing::ValuesIn(kTargets),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace alicorn::fuzz
