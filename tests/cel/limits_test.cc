#include "cel/limits.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "cel/evaluation.h"

namespace alicorn::cel {
namespace {

constexpr std::string_view kOutOfSteps = "takes more than 100000 steps";

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (; times > 0; --times) result += text;
  return result;
}

// `body` with x bound to `first`, and then `times` over to `next`.
std::string rebound(std::string_view first, std::string_view next, std::size_t times, std::string_view body) {
  return fmt::format("cel.bind(x, {}, {}{}{})", first, repeated(fmt::format("cel.bind(x, {}, ", next), times), body,
                     repeated(")", times));
}

TEST(CelLimits, Size) {
  const std::string longest = "true" + std::string(limits::kExpressionBytes - 4, ' ');
  expect_true({longest});
  expect_refusals({{longest + ' ', "longer than 10240 bytes"}});
}

TEST(CelLimits, Depth) {
  expect_true({
      repeated("(", 249) + "true" + repeated(")", 249),
      "0" + repeated("+1", 248) + " == 248",
      repeated("false||", 1400) + "true",
      repeated("!", 10'000) + "true",
  });
  constexpr std::string_view kTooDeep = "nested more than 250 levels";
  expect_refusals({
      {repeated("(", 250) + "true" + repeated(")", 250), kTooDeep},
      {"0" + repeated("+1", 249) + " == 249", kTooDeep},
      {repeated("[", 10'000), kTooDeep},
      {repeated("{", 10'000), kTooDeep},
      {repeated("f(", 5000), kTooDeep},
      {repeated("-(", 5000), kTooDeep},
      {repeated("1?1:", 2500) + "1", kTooDeep},
      {"1" + repeated("*1", 5000), kTooDeep},
      {"device" + repeated(".a", 5000), kTooDeep},
      {"device" + repeated("[0]", 3000), kTooDeep},
      {"device" + repeated(".f()", 2500), kTooDeep},
  });
  expect_true({rebound("1", "[[[[[x]]]]]", 50, "x == x")});
  expect_errors({
      {rebound("[]", "[[[[[x]]]]]", 50, "x == x"), kTooDeep},
      {rebound("1", "{1: {1: {1: x}}}", 84, "x == x"), kTooDeep},
      {rebound("1", "optional.of(optional.of(x))", 126, "x == x"), kTooDeep},
  });
}

TEST(CelLimits, TheStepsThatItTookAreJustEnough) {
  const Selector selector = Selector::compile("lists.range(50).all(n, string(n).matches('[0-9]')) || true").value();
  const Device device = example_gpu();
  const std::uint64_t steps = selector.evaluate(device, UINT64_MAX).steps;
  EXPECT_EQ(selector.evaluate(device, steps).matches, true);
  for (const std::uint64_t fewer : {std::uint64_t{0}, steps / 2, steps - 1}) {
    const Verdict verdict = selector.evaluate(device, fewer);
    EXPECT_FALSE(verdict.matches.has_value());
    EXPECT_EQ(verdict.steps, fewer);
  }
}

TEST(CelLimits, GrowthIsPaidFor) {
  expect_errors({
      {rebound("'ab'", "x + x", 60, "true"), kOutOfSteps},
      {rebound("[1]", "x + x", 60, "true"), kOutOfSteps},
      {rebound("'ab'", "x.replace('', x)", 9, "true"), kOutOfSteps},
      {rebound("'ab'", "x.split('').join(x + x)", 9, "true"), kOutOfSteps},
      {rebound("''", "strings.quote(x)", 60, "true"), kOutOfSteps},
      {"size(lists.range(9223372036854775807)) > 0", kOutOfSteps},
  });
}

TEST(CelLimits, SharedStructureIsPaidForEachTimeItIsVisited) {
  expect_true({rebound("[]", "[x, x]", 100, "size(x) == 2")});
  for (const char* body : {"x == x", "x != x", "x in [x]", "x.flatten(200) == []", "x.distinct() == []",
                           "[x].indexOf(x) == 0", "sets.contains(x, x)"}) {
    expect_errors({{rebound("[]", "[x, x]", 100, body), kOutOfSteps}});
  }
  expect_errors({{rebound("{}", "{1: x, 2: x}", 100, "x == x"), kOutOfSteps}});
}

TEST(CelLimits, WorkOnALongListIsPaidFor) {
  for (const char* use : {"x.sum()", "x.min()", "x.isSorted()", "x.sort()", "x.reverse()", "x.slice(0, 999)", "-1 in x",
                          "x.lastIndexOf(-1)", "sets.intersects(x, [])", "x.map(n, n)", "x.flatten()"}) {
    const auto used = [use](int times) {
      return fmt::format("cel.bind(x, lists.range(1000), lists.range({}).all(i, dyn({}) != null))", times, use);
    };
    expect_true({used(1)});
    expect_errors({{used(200), kOutOfSteps}});
  }
}

TEST(CelLimits, WorkOnALongStringIsPaidFor) {
  for (const char* use : {"size(x)", "x == x", "x < x", "x.contains('b')", "x.trim()", "x.matches('b')", "{x: 1}",
                          "x in {'a': 1}", "[x].join()", "[x, x].sort()", "isQuantity(x)", "isSemver(x)"}) {
    const auto used = [use](int times) {
      return rebound("'a'", "x + x", 14, fmt::format("lists.range({}).all(i, dyn({}) != null)", times, use));
    };
    expect_true({used(1)});
    expect_errors({{used(200), kOutOfSteps}});
  }
  expect_errors({{rebound("'a'", "x + x", 14, "x.contains(x)"), kOutOfSteps}});
}

TEST(CelLimits, RegularExpressions) {
  expect_true({"lists.range(1000).all(i, 'a'.matches('a'))"});
  expect_errors({
      {"lists.range(1000).all(i, 'a'.matches('a' + ''))", kOutOfSteps},
      {"'a'.matches('a{0,1000}' + 'a{0,1000}a{0,1000}')", kOutOfSteps},
      {rebound(R"(r'\pL')", "x + x", 5, "'a'.matches('[' + x + ']')"), kOutOfSteps},
      {rebound("'a'", "x + x", 10, "x.matches('(a|b?c){200}d')"), kOutOfSteps},
  });
  expect_refusals({
      {R"('a'.matches(r'\pL{500}'))", "needs more than 128 KiB"},
      {"'a'.matches('" + repeated("a{0,1000}", 10) + "')", "needs more than 128 KiB"},
      {"'a'.matches('" + repeated("a{0,1000}", 1000) + "')", "too complex"},
      {repeated("''.matches('a')||", 500) + "true", "too complex"},
  });
}

TEST(CelLimits, Quantities) {
  expect_true({"quantity('9e27').add(quantity('1n')).isGreaterThan(quantity('9e27'))"});
  expect_errors({
      {"sign(quantity('1e28')) == 1", "smaller than 1e28"},
      {"sign(quantity('1e2000000000')) == 1", "smaller than 1e28"},
      {"sign(quantity('-9e27').sub(quantity('9e27'))) == 1", "smaller than 1e28"},
  });
}

}  // namespace
}  // namespace alicorn::cel
