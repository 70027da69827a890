#include <gtest/gtest.h>

#include "cel/evaluation.h"

namespace alicorn::cel {
namespace {

TEST(CelSyntax, Literals) {
  expect_true({
      "0x1F == 31 && 0x1Fu == 31U && 007 == 7",
      "-9223372036854775808 < -9223372036854775807",
      "1.5e2 == 150.0 && .5 == 5e-1 && 1e-999 == 0.0",
      R"('\x41\101\u0041\U00000041' == 'AAAA')",
      R"('\a\?\`' == '\x07?`')",
      R"(size('\xff') == 1 && size(b'\xff') == 1 && size(b'é') == 2)",
      R"(r'\n' == '\\n' && bR'\n' == b'\\n')",
      R"('''it's''' == "it's" && """a"b""" == 'a"b')",
      "[1, 2,] == [1, 2] && {1: 2,} == {1: 2} && [,] == []",
      ".device.driver != '' // a comment",
  });
}

TEST(CelSyntax, Precedence) {
  expect_true({
      "2 + 3 * 4 == 14 && (2 + 3) * 4 == 20",
      "10 - 3 - 2 == 5 && 24 / 4 / 2 == 3 && 2 -1 == 1",
      "true || false && false",
      "1 < 2 == true",
      "1 + 1 in [2]",
      "(false ? 1 : true ? 2 : 3) == 2",
      "!!true && --1 == 1 && -[1][0] == -1",
  });
  expect_false({"(true || false) && false"});
}

TEST(CelSyntax, Refusals) {
  expect_refusals({
      {"", "expected a value but found the end at line 1, column 1"},
      {"'é' == =", R"(unexpected "=" at line 1, column 8)"},
      {"(true", R"cel(expected ")")cel"},
      {"true false", R"(expected an operator but found "false")"},
      {"true ? true ? 1 : 2 : 3", R"(expected ":")"},
      {"device.in", "expected a name"},
      {"size([1],) == 1", "expected a value"},
      {"'abc", "no closing quote"},
      {R"('\q' == '')", "invalid escape"},
      {R"('\ud800' == '')", "invalid escape"},
      {R"('\400' == '')", "invalid escape"},
      {R"(b'\u0041' == b'')", "invalid escape"},
      {"9223372036854775808 > 0", "too large"},
      {"18446744073709551616u > 0u", "too large"},
      {"1e999 > 0.0", "too large"},
      {"node == 1", R"(no variable "node")"},
      {"[1].all(x, true) && x == 1", R"(no variable "x")"},
      {"cel.bind(x, x, true)", R"(no variable "x")"},
      {"[1].all(1, true)", "needs a variable's name"},
      {"[1].all(x, x, true)", "different names"},
      {"has(device['driver'])", "needs a field"},
      {"'a'.contains()", R"("contains" has the wrong arguments)"},
      {"'a'.matches('(')", "is invalid at line 1, column 13"},
  });
}

TEST(CelSyntax, NamesTheFunctionThatWeLack) {
  expect_refusals({
      {"timestamp('2027-01-01T00:00:00Z').getHours() == 0", R"("timestamp" is not supported)"},
      {"duration('1s') < duration('2s')", R"("duration" is not supported)"},
      {"url('https://example.com').getHost() == ''", R"("url" is not supported)"},
      {"cidr('10.0.0.0/8').containsIP(ip('10.0.0.1'))", R"("cidr" is not supported)"},
      {"'%d'.format([1]) == '1'", R"("format" is not supported)"},
      {"format.dns1123Label().validate('a').hasValue()", R"("format.dns1123Label" is not supported)"},
  });
}

TEST(CelSyntax, LineEnds) {
  expect_true({"'''a\r\nb''' == 'a\\nb'", "// why\ntrue"});
  expect_refusals({
      {"'a\nb' == ''", "no closing quote"},
      {"true &&\n  )", "at line 2, column 3"},
      {"'\xff' == ''", "not UTF-8"},
  });
}

}  // namespace
}  // namespace alicorn::cel
