#include "base/quantity.h"

#include <gtest/gtest.h>

#include <limits>
#include <optional>
#include <random>
#include <string>
#include <string_view>

namespace alicorn {
namespace {

constexpr Amount kSaturated = std::numeric_limits<Amount>::max();

std::optional<Amount> whole_units(std::string_view text) { return parse_quantity(text, Unit::Whole); }
std::optional<Amount> thousandths(std::string_view text) { return parse_quantity(text, Unit::Thousandths); }

TEST(Quantity, ReadsEveryFormOfNumber) {
  EXPECT_EQ(whole_units("5"), 5);
  EXPECT_EQ(whole_units("+005."), 5);
  EXPECT_EQ(whole_units("-5"), -5);
  EXPECT_EQ(whole_units("-0"), 0);
  EXPECT_EQ(thousandths(".5"), 500);
  EXPECT_EQ(thousandths("1.250"), 1250);
}

TEST(Quantity, ReadsEverySuffix) {
  Amount binary = 1;
  for (const std::string suffix : {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}) {
    EXPECT_EQ(whole_units("1" + suffix), binary *= 1024);
  }
  Amount decimal = 1;
  for (const std::string suffix : {"k", "M", "G", "T", "P", "E"}) EXPECT_EQ(whole_units("1" + suffix), decimal *= 1000);
  EXPECT_EQ(thousandths("250m"), 250);
  EXPECT_EQ(thousandths("7000u"), 7);
  EXPECT_EQ(thousandths("7000000n"), 7);
}

TEST(Quantity, AnEWithDigitsIsAnExponent) {
  EXPECT_EQ(whole_units("1E3"), 1000);
  EXPECT_EQ(whole_units("1.5e+3"), 1500);
  EXPECT_EQ(whole_units("12000e-3"), 12);
}

TEST(Quantity, RoundsAwayFromZero) {
  EXPECT_EQ(thousandths("0.1m"), 1);
  EXPECT_EQ(whole_units("100m"), 1);
  EXPECT_EQ(whole_units("-100m"), -1);
  EXPECT_EQ(whole_units("0.1Ki"), 103);
  EXPECT_EQ(whole_units("1e-2000000000"), 1);
  EXPECT_EQ(whole_units("1." + std::string(100'000, '0') + "1"), 2);
}

TEST(Quantity, IsExactWhereADoubleIsNot) {
  EXPECT_EQ(thousandths("1.001"), 1001);
  EXPECT_EQ(whole_units("9007199254740993"), 9'007'199'254'740'993);
  EXPECT_EQ(whole_units("9223372036854775806"), kSaturated - 1);
  EXPECT_EQ(whole_units("7.999999999999999999Ei"), kSaturated);
  EXPECT_EQ(whole_units("7.999999999999999998Ei"), kSaturated - 1);
}

TEST(Quantity, Saturates) {
  for (const char* text : {"9223372036854775808", "8Ei", "10E", "1e400", "1e2000000000", "9223372036854775807.1"}) {
    EXPECT_EQ(whole_units(text), kSaturated) << text;
  }
  EXPECT_EQ(thousandths("9E"), kSaturated);
  EXPECT_EQ(whole_units("-1e400"), -kSaturated);
  EXPECT_EQ(whole_units("0e2000000000"), 0);
}

TEST(Quantity, RefusesWhatIsNoQuantity) {
  for (const char* text : {"", ".", "-", "Ki", "1K", "1ki", "1GB", "1 Gi", " 1", "1 ", "1e", "1e+", "1e1.5", "1e3k",
                           "1e--3", "+-1", "1..2", "0x10", "1e99999999999999999999"}) {
    EXPECT_EQ(whole_units(text), std::nullopt) << text;
  }
}

TEST(Quantity, AgreesWithIntegerArithmetic) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto millionths = static_cast<Amount>(random());
    const std::string number =
        std::to_string(millionths / 1'000'000) + "." + std::to_string(1'000'000 + (millionths % 1'000'000)).substr(1);
    const auto rounded_up = [](Amount amount) { return (amount + 999'999) / 1'000'000; };
    ASSERT_EQ(whole_units(number + "Gi"), rounded_up(millionths << 30)) << number;
    ASSERT_EQ(thousandths(number + "Ki"), rounded_up(millionths * 1024 * 1000)) << number;
    ASSERT_EQ(thousandths(number), rounded_up(millionths * 1000)) << number;
  }
}

}  // namespace
}  // namespace alicorn
