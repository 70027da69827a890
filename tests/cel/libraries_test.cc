#include <gtest/gtest.h>

#include "cel/evaluation.h"

namespace alicorn::cel {
namespace {

TEST(CelLibraries, Quantities) {
  expect_true({
      "quantity('1Gi') == quantity('1024Mi') && quantity('1e3') == quantity('1k')",
      "quantity('.5') == quantity('500m')",
      "quantity('9E').add(quantity('1n')).isGreaterThan(quantity('9E'))",
      "quantity('100E').sub(1).isLessThan(quantity('1e20'))",
      "quantity('0.1n') == quantity('1n') && quantity('-1e-2000') == quantity('-1n')",
      "quantity('0.0000000001Ki') == quantity('103n')",
      "quantity('9Ei') == quantity('9223372036854775807')",
      "quantity('1').compareTo(quantity('2')) == -1 && sign(quantity('-1n')) == -1 && sign(quantity('0e99')) == 0",
      "quantity('1.5k').asInteger() == 1500 && quantity('2Gi').add(1).asInteger() == 2147483649",
      "quantity('1.5').asApproximateFloat() == 1.5",
      "isQuantity('+1.') && isQuantity('Gi') && isQuantity('1e100')",
  });
  expect_false({
      "isQuantity('') || isQuantity('1K') || isQuantity('1e') || isQuantity('1 ') || isQuantity('1.2.3')",
      "quantity('1000m').isInteger() || quantity('1.5Gi').isInteger() || quantity('1Pi').isInteger()",
      "quantity('10E').isInteger() || quantity('500m').add(quantity('500m')).isInteger()",
  });
  expect_errors({
      {"quantity('1GB') == quantity('1')", R"("1GB" is not a quantity)"},
      {"quantity('1m').asInteger() == 0", "not an integer"},
      {"dyn(quantity('1')) < dyn(quantity('2'))", "cannot be ordered"},
      {"dyn(quantity('1')) == 1", "does not take (quantity, int)"},
  });
}

TEST(CelLibraries, Versions) {
  expect_true({
      "semver('1.10.0').isGreaterThan(semver('1.9.9')) && semver('1.0.0-rc').isLessThan(semver('1.0.0'))",
      "semver('1.0.0-9').isLessThan(semver('1.0.0-10')) && semver('1.0.0-10').isLessThan(semver('1.0.0-a'))",
      "semver('1.0.0-a').compareTo(semver('1.0.0-a.0')) == -1 && semver('1.0.0-aa').isLessThan(semver('1.0.0-b'))",
      "semver('1.0.0+a') == semver('1.0.0+b')",
      "cel.bind(v, semver('4.5.6'), [v.major(), v.minor(), v.patch()] == [4, 5, 6])",
      "semver('v08', true) == semver('8.0.0') && semver('1.02.00-a', true) == semver('1.2.0-a')",
  });
  expect_false({
      "isSemver('v1.0.0') || isSemver('01.0.0') || isSemver('1.0.0-01') || isSemver('1.0.0+') || isSemver('1.2.3.4')",
      "isSemver('1.2-a', true) || isSemver('1..2', true) || isSemver('8.0', false)",
  });
  expect_errors({{"semver('8.0').major() == 8", "not a semantic version"}});
}

TEST(CelLibraries, Optionals) {
  expect_true({
      "{'a': 1}.?a.value() == 1 && {'a': 1}[?'b'].orValue(2) == 2 && ![1][?1].hasValue()",
      "!{'a': {'b': 1}}.?a.c.hasValue() && {'a': {'b': 1}}.?a.b == optional.of(1)",
      "optional.of(1).orValue(1 / 0) == 1 && optional.none().or(optional.of(2)).value() == 2",
      "optional.of(1).optMap(n, n + 1).value() == 2 && !optional.of(1).optFlatMap(n, [0][?n]).hasValue()",
      "!optional.ofNonZeroValue('').hasValue() && optional.ofNonZeroValue([0]).hasValue()",
      "[?optional.none(), ?optional.of(1)] == [1] && {?'a': optional.none()} == {}",
      "[1, 2].first().value() == 1 && [1, 2].last().value() == 2 && ![].first().hasValue()",
      "[optional.of(1), optional.none()].unwrapOpt() == [1] && optional.unwrap([optional.of(2)]) == [2]",
  });
  expect_errors({{"optional.none().value() == 1", "no value"}});
}

TEST(CelLibraries, Strings) {
  expect_true({
      "'añb'.size() == 3 && 'añb'.charAt(1) == 'ñ' && 'añb'.charAt(3) == '' && 'añb'.substring(1, 2) == 'ñ'",
      "'abc'.contains('bc') && 'abc'.startsWith('ab') && 'abc'.endsWith('bc') && 'abc'.substring(2) == 'c'",
      "'ñaña'.indexOf('a') == 1 && 'ñaña'.indexOf('a', 2) == 3 && 'a'.indexOf('a', 5) == -1",
      "'ñaña'.lastIndexOf('a') == 3 && 'ñaña'.lastIndexOf('a', 2) == 1 && 'ña'.lastIndexOf('') == 2",
      "'Éa'.upperAscii() == 'ÉA' && 'ÉA'.lowerAscii() == 'Éa'",
      "'aaa'.replace('a', 'b', 2) == 'bba' && 'aaa'.replace('aa', '') == 'a' && 'ñb'.replace('', '-') == '-ñ-b-'",
      "'a,,b,'.split(',') == ['a', '', 'b', ''] && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'a'.split(',', 0) == []",
      "'ñb'.split('') == ['ñ', 'b'] && ''.split(',') == ['']",
      "['', 'a', 'b'].join('-') == '-a-b' && ['a', 'b'].join() == 'ab'",
      R"('\u2003 a b\n\u0085'.trim() == 'a b')",
      R"(strings.quote('a"\n') == r'"a\"\n"')",
  });
  expect_false({"'abc'.contains('ac') || 'abc'.startsWith('b') || 'abc'.endsWith('b')"});
  expect_errors({
      {"'abc'.charAt(4) == ''", "out of range"},
      {"'abc'.substring(2, 1) == ''", "out of range"},
      {"'abc'.indexOf('a', -1) == 0", "out of range"},
  });
}

TEST(CelLibraries, RegularExpressions) {
  expect_true({
      R"('NVIDIA A100'.matches('A[0-9]+') && matches('a100', '(?i)^A\\d{3}$') && 'é'.matches('^\\pL$'))",
      "'a12b3'.find('[0-9]+') == '12' && 'a'.find('b') == '' && 'ab'.find('a' + '.') == 'ab'",
      "'a12b3'.findAll('[0-9]+') == ['12', '3'] && 'a12b3'.findAll('[0-9]', 2) == ['1', '2']",
      "'ña'.findAll('a*') == ['', 'a'] && 'aa'.findAll('^a') == ['a']",
  });
  expect_false({"'ab'.matches('^b')"});
  expect_errors({{"'a'.matches(device.driver + '(')", "is invalid"}});
}

TEST(CelLibraries, ListsAndSets) {
  expect_true({
      "[1, 1, 2].isSorted() && ![2, 1].isSorted() && [1, 2].sum() == 3 && [0.5, 1.0].sum() == 1.5",
      "[2, 1, 3].min() == 1 && ['b', 'c', 'a'].max() == 'c'",
      "[7, 8, 7].indexOf(7) == 0 && [7, 8, 7].lastIndexOf(7) == 2 && [7].indexOf(8) == -1",
      "[1, 2, 3].slice(1, 3) == [2, 3] && [1, 2].reverse() == [2, 1] && [2, 1, 2].distinct() == [2, 1]",
      "[[[1]], [[2]]].flatten() == [[1], [2]] && dyn([[[1]], [[2]]].flatten(2)) == [1, 2]",
      "[3, 1, 2].sort() == [1, 2, 3] && ['ccc', 'a', 'bb'].sortBy(s, size(s)) == ['a', 'bb', 'ccc']",
      "lists.range(3) == [0, 1, 2] && lists.range(-1) == []",
      "sets.contains([1, 2], [2]) && sets.equivalent([1, 2], [2, 1, 1]) && sets.intersects([1, 2], [2, 3])",
  });
  expect_false({"sets.contains([2], [1, 2]) || sets.equivalent([1, 2], [1]) || sets.intersects([1], [2])"});
  expect_errors({
      {"lists.range(0).min() == 0", "empty list"},
      {"[9223372036854775807, 1, -5].sum() > 0", "overflow"},
      {"[1].slice(0, 2) == []", "out of range"},
      {"[[1]].flatten(-1) == []", "negative"},
      {"[dyn(1), dyn('a')].sort() == []", "expected int, found string"},
  });
}

}  // namespace
}  // namespace alicorn::cel
