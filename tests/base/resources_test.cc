#include "base/resources.h"

#include <gtest/gtest.h>

#include <limits>

namespace alicorn {
namespace {

class ResourcesTest : public testing::Test {
 protected:
  Resources of(const ResourceMap& amounts) { return {amounts, names}; }
  ResourceNames names;
};

TEST_F(ResourcesTest, ASumDropsWhatComesToZeroAndFreesItsName) {
  Resources sum = of({{"vcore", 1}});
  sum += of({{"gpu", 2}, {"vcore", 1}, {"zoo", 1}});
  EXPECT_EQ(sum.to_map(), (ResourceMap{{"gpu", 2}, {"vcore", 2}, {"zoo", 1}}));
  sum -= of({{"gpu", 2}, {"zoo", 3}});
  EXPECT_EQ(sum.to_map(), (ResourceMap{{"vcore", 2}, {"zoo", -2}}));
  EXPECT_EQ(names.size(), 2U);
}

TEST_F(ResourcesTest, ASumSaturatesOnlyWhenRead) {
  constexpr Amount kMost = std::numeric_limits<Amount>::max();
  Resources sum = of({{"memory", 5}});
  sum += of({{"memory", kMost}});
  EXPECT_EQ(sum.to_map(), (ResourceMap{{"memory", kMost}}));
  sum -= of({{"memory", kMost}});
  EXPECT_EQ(sum.to_map(), (ResourceMap{{"memory", 5}}));
}

TEST_F(ResourcesTest, ANodeLacksWhatItDoesNotListButALimitLeavesItFree) {
  const Resources request = of({{"gpu", 1}, {"vcore", 2}});
  EXPECT_FALSE(request.fits_in(of({{"vcore", 2}})));
  EXPECT_TRUE(request.fits_in(of({{"gpu", 1}, {"memory", -1}, {"vcore", 2}})));
  EXPECT_EQ(request.first_past(of({{"vcore", 2}}), {}), nullptr);
  EXPECT_EQ(**request.first_past(of({{"gpu", 0}, {"vcore", 2}}), {}), "gpu");
  EXPECT_EQ(**request.first_past(of({{"vcore", 2}}), of({{"vcore", 1}})), "vcore");
}

TEST_F(ResourcesTest, SumsCompareByTheFirstNameInWhichTheyDiffer) {
  EXPECT_GT(of({{"memory", 2}, {"vcore", 1}}), of({{"memory", 1}, {"vcore", 9}}));
  EXPECT_GT(of({{"gpu", 1}}), of({{"memory", 9}}));
  EXPECT_LT(of({{"gpu", 1}}), of({{"gpu", 1}, {"vcore", 1}}));
}

TEST(FormatAmount, IsExactAndShort) {
  EXPECT_EQ(format_amount("vcore", 3000), "3");
  EXPECT_EQ(format_amount("vcore", 2500), "2500m");
  EXPECT_EQ(format_amount("memory", 1536LL << 20), "1536Mi");
  EXPECT_EQ(format_amount("memory", 1025), "1025");
  EXPECT_EQ(format_amount("pods", 1024), "1024");
}

}  // namespace
}  // namespace alicorn
