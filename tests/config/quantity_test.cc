#include "config/quantity.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace alicorn {
namespace {

TEST(Quantities, Accepted) {
  const std::vector<std::tuple<std::string_view, std::string_view, Amount>> cases = {
      {"vcore", "3", 3000},
      {"vcore", "250m", 250},
      {"vcore", "1k", 1'000'000},
      {"cpu", "3", 3},
      {"memory", "2Gi", 2'147'483'648},
      {"memory", " 5 M ", 5'000'000},
      {"memory", "010", 10},
      {"memory", "9E", 9'000'000'000'000'000'000},
      {"vcore", "9223372036854775807m", INT64_MAX},
  };
  for (const auto& [resource, text, amount] : cases) {
    EXPECT_EQ(parse_queue_quantity(resource, text).value_or(-1), amount) << text;
  }
}

TEST(Quantities, Refused) {
  for (const auto* text : {"", "Gi", "0.5", "-1", "+1", "1e3", "4K", "4ki", "4mi", "4GB", "5m", "1 000"}) {
    EXPECT_TRUE(parse_queue_quantity("memory", text) == std::unexpected(QuantityError::Malformed)) << text;
  }
  for (const auto* text : {"9223372036854775808m", "9223372036854776", "1E", "8Ei"}) {
    EXPECT_TRUE(parse_queue_quantity("vcore", text) == std::unexpected(QuantityError::TooLarge)) << text;
  }
}

// Messages suggest amounts, which people then paste into the file.
TEST(Quantities, EveryPrintedAmountReadsBack) {
  const auto reads_back = [](std::uint32_t digits) {
    const Amount amount = Amount{digits} << *rc::gen::inRange(0, 32);
    const std::string resource = *rc::gen::element<std::string>("vcore", "memory", "nvidia.com/gpu");
    RC_ASSERT(parse_queue_quantity(resource, format_amount(resource, amount)).value_or(-1) == amount);
  };
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 1000;
  rc::detail::TestListenerAdapter silent;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_replays;
  const auto result = rc::detail::checkTestable(reads_back, rc::detail::TestMetadata{}, params, silent, no_replays);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << rc::toString(result);
}

}  // namespace
}  // namespace alicorn
