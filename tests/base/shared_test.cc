#include "base/shared.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/shared_text.h"

namespace alicorn {
namespace {

using SharedNumbers = Shared<std::vector<int>>;

TEST(Shared, CopiesShareTheirMemoryUntilOneIsEdited) {
  const SharedNumbers original = {1, 2};
  SharedNumbers copy = original;
  EXPECT_EQ(&*copy, &*original);
  copy.edit().push_back(3);
  EXPECT_EQ(*original, (std::vector{1, 2}));
  EXPECT_EQ(*copy, (std::vector{1, 2, 3}));
}

TEST(Shared, EditingOneDefaultLeavesTheOthers) {
  SharedNumbers edited;
  edited.edit().push_back(1);
  EXPECT_TRUE(SharedNumbers()->empty());
  edited.edit().clear();
  EXPECT_EQ(edited, SharedNumbers());
}

TEST(Shared, OnlyEqualValuesComeToShare) {
  const SharedNumbers first = {1};
  SharedNumbers same = {1};
  SharedNumbers other = {2};
  same.share_if_equal(first);
  other.share_if_equal(first);
  EXPECT_EQ(&*same, &*first);
  EXPECT_EQ(*other, std::vector{2});
}

TEST(SharedText, ACopyOutlivesTheOriginalAndKeepsEveryByte) {
  const std::string bytes("a\0b", 3);
  SharedText original = bytes;
  const SharedText copy = original;
  original = "";
  EXPECT_TRUE(original.empty());
  EXPECT_EQ(copy.view(), bytes);
}

}  // namespace
}  // namespace alicorn
