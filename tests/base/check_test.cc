#include "base/check.h"

#include <gtest/gtest.h>

namespace alicorn {
namespace {

TEST(CheckDeathTest, ABrokenInvariantAbortsWithBothValuesAndThePlace) {
  check_equal(2, 2, "the count");
  check_at_most(2, 2, "the size");
  EXPECT_DEATH(check_equal(3, 2, "the count"),
               "check_test.cc:[0-9]+: broken invariant: the count is 3, and should be 2");
  EXPECT_DEATH(check_at_most(5, 4, "the size"), "the size is 5, and should be at most 4");
}

}  // namespace
}  // namespace alicorn
