#include <gtest/gtest.h>

#include "cel/evaluation.h"

namespace alicorn::cel {
namespace {

TEST(CelLanguage, Arithmetic) {
  expect_true({
      "-7 / 2 == -3 && -7 % 2 == -1 && 7u / 2u == 3u",
      "1.5 * 2.0 - 0.5 + 1.0 == 3.5 && 1.0 / 0.0 > 1e308",
      "'a' + 'b' == 'ab' && b'a' + b'b' == b'ab' && [1] + [2] == [1, 2]",
  });
  expect_errors({
      {"9223372036854775807 + 1 > 0", "overflow"},
      {"-9223372036854775808 / -1 > 0", "overflow"},
      {"-9223372036854775808 % -1 > 0", "overflow"},
      {"-(-9223372036854775808) > 0", "overflow"},
      {"4294967296 * 4294967296 > 0", "overflow"},
      {"0u - 1u > 0u", "overflow"},
      {"1 % 0 > 0", "division by zero"},
      {"dyn(1) + dyn(1.0) > 0", R"("+" does not take (int, double))"},
  });
}

TEST(CelLanguage, Comparison) {
  expect_true({
      "dyn(1) == 1.0 && dyn(1u) == 1 && -1 < 0u && 2 > 1.5 && 2 <= 2u && 2 >= 2",
      "9223372036854775807 < 9223372036854775808u",
      R"(false < true && 'Z' < 'a' && 'z' < 'é' && b'a' < b'\xff')",
      "dyn(1) != '1' && dyn(null) != 0 && null == null",
      "{'a': [1], 'b': [2]} == {'b': [2], 'a': [1]} && dyn([1]) == [1.0]",
      "dyn(1.0) in [1] && dyn(1u) in {1: 2} && {1: 2}[dyn(1.0)] == 2",
  });
  expect_false({
      "0.0 / 0.0 == 0.0 / 0.0",
      "{'a': 1} == {'b': 1} || {'a': 1} == {'a': 2} || [1] == [1, 2]",
      "1 / 0 in []",
  });
  expect_errors({
      {"dyn(1) < dyn('a')", "int and string cannot be ordered"},
      {"0.0 / 0.0 < 1.0", "NaN"},
  });
}

TEST(CelLanguage, ErrorsAreValues) {
  expect_true({
      "true || 1 / 0 > 0",
      "1 / 0 > 0 || false || true",
      "true ? true : 1 / 0 > 0",
      "[0, 1].exists(n, 1 / n == 1)",
      "cel.bind(unused, 1 / 0, true)",
  });
  expect_false({
      "1 / 0 > 0 && false",
      "dyn(1) && false",
      "[0, 1].all(n, 1 / n == 2)",
  });
  expect_errors({
      {"1 / 0 > 0 || false", "division by zero"},
      {"true && dyn(1)", "expected bool, found int"},
      {"1 / 0 > 0 ? true : true", "division by zero"},
      {"[1, 0].all(n, 1 / n == 1)", "division by zero"},
      {"[1, 1, 0].exists_one(n, 1 / n == 1)", "division by zero"},
      {"[0].map(n, 1 / n > 0, n) == []", "division by zero"},
      {"size([1 / 0]) == 1", "division by zero"},
      {"size({1: 1 / 0}) == 1", "division by zero"},
  });
}

TEST(CelLanguage, Members) {
  expect_true({
      "[5, 6][1] == 6 && [5, 6][dyn(1.0)] == 6 && {'a': {'b': 1}}.a.b == 1",
      "{'a': 1, 'a': 2}.a == 2",
      "has({'a': 1}.a) && !has({'a': 1}.b) && !has(dyn(1).a)",
  });
  expect_errors({
      {"[5][1] == 5", "out of range"},
      {"[5][-1] == 5", "out of range"},
      {"[5][dyn(0.5)] == 5", "expected int"},
      {"{'a': 1}[?dyn([])].hasValue()", "found list"},
  });
}

TEST(CelLanguage, Macros) {
  expect_true({
      "[].all(x, false) && ![].exists(x, true)",
      "[1, 2].exists_one(n, n > 1) && ![2, 2].exists_one(n, n > 1)",
      "[1, 2, 3].map(n, n * 2) == [2, 4, 6] && [1, 2, 3].map(n, n > 1, -n) == [-2, -3]",
      "[1, 2, 3].filter(n, n != 2) == [1, 3] && {'a': 1}.map(k, k) == ['a']",
      "[5, 6].all(i, n, n == i + 5) && {'a': 1}.exists(k, v, k == 'a' && v == 1) && [0, 0].existsOne(i, n, i == n)",
      "[5, 6].transformList(i, n, i > 0, i + n) == [7]",
      "[5, 6].transformMap(i, n, n * 2) == {0: 10, 1: 12}",
      "{'a': 1, 'b': 2}.transformMapEntry(k, v, v > 1, {v: k}) == {2: 'b'}",
      "cel.bind(x, 1, cel.bind(x, x + 1, [10].all(y, x + y == 12)) && x == 1)",
      "['x'].all(device, device == 'x') && ['x'].all(sets, sets.size() == 1)",
  });
  expect_errors({{"[1, 1].transformMapEntry(i, n, {n: i}) == {}", "the same key"}});
}

TEST(CelLanguage, Conversions) {
  expect_true({
      "int(-2.9) == -2 && int('+12') == 12 && int(3u) == 3 && uint(2.9) == 2u && uint('7') == 7u",
      "double('1_000.5') == 1000.5 && double(2) == 2.0 && double('-Inf') < -1e308",
      "string(123456.0) == '123456' && string(1e6) == '1e+06' && string(0.00001) == '1e-05'",
      R"(string(-1) + string(2u) + string(true) + string(b'x') == '-12truex' && bytes('é') == b'\xc3\xa9')",
      "bool('T') && !bool('0')",
      "type(1) == int && type('') == string && type(int) == type && type(null) == null_type && type(1u) != int",
  });
  expect_errors({
      {"int(dyn(1e19)) == 0", "out of the range of int"},
      {"int(dyn(9223372036854775808u)) == 0", "out of the range of int"},
      {"uint(dyn(-1)) == 0u", "out of the range of uint"},
      {"int(dyn(' 1')) == 1", "not a valid int"},
      {"uint(dyn('+1')) == 1u", "not a valid uint"},
      {"double(dyn('1e999')) > 0.0", "not a valid double"},
      {"bool(dyn('yes'))", "not a valid bool"},
      {R"(string(dyn(b'\xff')) == '')", "not a valid string"},
  });
}

}  // namespace
}  // namespace alicorn::cel
