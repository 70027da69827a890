#include "base/time.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace alicorn {
namespace {

using namespace std::chrono_literals;

TEST(Durations, ParseInGoSyntax) {
  const std::vector<std::pair<std::string_view, Duration>> cases = {
      {"0", 0s},
      {"-0", 0s},
      {"+5s", 5s},
      {"300ms", 300ms},
      {"1h30m", 90min},
      {"30m1h", 90min},
      {"-0.5s", -500ms},
      {".5m", 30s},
      {"2.h", 2h},
      {"1us2\u00b5s3\u03bcs4ns", 6004ns},
      {"1.9ns", 1ns},
      {"0.100000000000000000000000001h", 6min},
      {"9223372036854775807ns", Duration::max()},
      {"-9223372036854775808ns", Duration::min()},
  };
  for (const auto& [text, duration] : cases) EXPECT_EQ(parse_duration(text), duration) << text;
}

TEST(Durations, RefuseAnythingElse) {
  for (const std::string_view text :
       {"", "-", "5", "s", ".s", "1d", "1S", " 1s", "1s ", "1 s", "1h30", "1h-5m", "1..2s", "1e3s", "inf",
        "9223372036854775808ns", "2562048h", "2562047h2562047h", "99999999999999999999s"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Durations, PrintAsGoDoes) {
  const std::vector<std::pair<Duration, std::string_view>> cases = {
      {0s, "0s"},
      {999ns, "999ns"},
      {1100ns, "1.1\u00b5s"},
      {1500us, "1.5ms"},
      {10s, "10s"},
      {1005ms, "1.005s"},
      {1min, "1m0s"},
      {-90s, "-1m30s"},
      {1h, "1h0m0s"},
      {Duration::min(), "-2562047h47m16.854775808s"},
  };
  for (const auto& [duration, text] : cases) EXPECT_EQ(format_duration(duration), text);
}

TEST(Durations, SurvivePrintingAndParsing) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const Duration duration(static_cast<std::int64_t>(random()) >> (i % 64));
    ASSERT_EQ(parse_duration(format_duration(duration)), duration) << duration.count();
  }
}

}  // namespace
}  // namespace alicorn
