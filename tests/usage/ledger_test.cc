#include "usage/ledger.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "usage/day_format.h"
#include "usage/examples.h"

namespace alicorn::usage {
namespace {

using testing::ElementsAre;

TEST(Ledger, APodThatRunsOverMidnightIsSplitThere) {
  Ledger ledger(at_hour(20));
  ledger.advance(std::vector{gpu_of("ann", at_hour(22.5))}, at_hour(23), kListed);
  ledger.advance(std::vector{gpu_of("ann", at_hour(22.5), at_hour(50))}, at_hour(100), kListed);
  EXPECT_EQ(gpu_hours(ledger.book(), "ann", {at_hour(0), at_hour(24)}), 1.5);
  EXPECT_EQ(gpu_hours(ledger.book(), "ann", {at_hour(24), at_hour(48)}), 24);
  EXPECT_EQ(gpu_hours(ledger.book(), "ann", {at_hour(48), at_hour(72)}), 2);
  EXPECT_THAT(by_user(ledger.book(), {at_hour(24), at_hour(100)}).missing, ElementsAre()) << "an idle day is known";
}

TEST(Ledger, APodThatRunsThroughARestartCountsOnceAndTheGapIsNamed) {
  Ledger first(at_hour(0));
  first.advance(std::vector{gpu_of("ann", at_hour(1)), gpu_of("bob", at_hour(1))}, at_hour(10), kListed);
  Ledger second(first.book(), at_hour(60));
  second.advance({}, at_hour(60), kListed);
  second.advance(std::vector{gpu_of("ann", at_hour(1))}, at_hour(61), kListed);  // It was admitted late.
  EXPECT_EQ(gpu_hours(second.book(), "ann"), 60);
  EXPECT_EQ(gpu_hours(second.book(), "bob"), 9);
  EXPECT_THAT(by_user(second.book(), {at_hour(0), at_hour(61)}).missing,
              ElementsAre(MissingSpan{at_hour(10), at_hour(60), Lacks::EndedPods}));
}

TEST(Ledger, AClockThatIsBehindTheBookCountsNothingTwice) {
  Ledger first(at_hour(0));
  first.advance(std::vector{gpu_of("ann", at_hour(0))}, at_hour(25), kListed);
  Ledger second(first.book(), at_hour(23));
  second.advance(std::vector{gpu_of("ann", at_hour(0))}, at_hour(23), kListed);
  second.advance({}, at_hour(26), kListed);
  EXPECT_EQ(gpu_hours(second.book(), "ann"), 26);
}

TEST(Ledger, ThirteenWholeMonthsAreKept) {
  const Instant now = Date(std::chrono::year(2027) / 12 / 31);
  Ledger ledger(at_hour(-1000));
  ledger.advance(std::vector{gpu_of("ann", at_hour(-1000))}, at_hour(0), kListed);
  ledger.advance({}, now, kListed);
  EXPECT_EQ(ledger.book().since, kMidnight);
  EXPECT_EQ(date_text(ledger.book().closed.begin()->first), "2026-11-01");
  EXPECT_EQ(gpu_hours(ledger.book(), "ann", {at_hour(-48), at_hour(48)}), 48);
  ledger.advance({}, now + std::chrono::days(1), kListed);
  EXPECT_EQ(date_text(ledger.book().closed.begin()->first), "2026-12-01");
}

TEST(Ledger, ClosedDaysAreNotPackedAgain) {
  Ledger ledger(at_hour(0));
  ledger.advance(std::vector{gpu_of("ann", at_hour(0))}, at_hour(30), kListed);
  const Packed first_day = ledger.book().closed.begin()->second;
  ledger.advance(std::vector{gpu_of("bob", at_hour(31))}, at_hour(80), kListed);
  EXPECT_EQ(ledger.book().closed.begin()->second, first_day);
}

// Each hour, pods begin and end. Now and then the scheduler restarts at once, from a book that went through its format.
TEST(Ledger, RandomPodsAndRestartsGiveEachDayItsExactHours) {
  constexpr int kHours = 24 * 9;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Ledger ledger(at_hour(0));
    std::vector<UsageChange> running;
    std::map<std::pair<int, std::string>, double> expected;
    for (int hour = 0; hour < kHours; ++hour) {
      std::vector<UsageChange> changes;
      if (!running.empty() && random() % 2 == 0) {
        std::swap(running[random() % running.size()], running.back());
        changes.emplace_back(running.back()).until = at_hour(hour);
        running.pop_back();
      }
      if (random() % 2 == 0)
        changes.push_back(running.emplace_back(gpu_of(std::to_string(random() % 3), at_hour(hour))));
      ledger.advance(changes, at_hour(hour), kListed);
      if (random() % 10 == 0) {
        Book stored = unpack_head(pack_head(ledger.book(), "")).value().book;
        stored.closed = ledger.book().closed;
        ledger = Ledger(stored, at_hour(hour));
        ledger.advance(running, at_hour(hour), kListed);
      }
      for (const UsageChange& pod : running) ++expected[{hour / 24, pod.owner.user}];
    }
    ledger.advance({}, at_hour(kHours), kListed);
    for (const auto& [key, hours] : expected) {
      const Period day = {at_hour(key.first * 24), at_hour((key.first + 1) * 24)};
      ASSERT_EQ(gpu_hours(ledger.book(), key.second, day), hours) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace alicorn::usage
