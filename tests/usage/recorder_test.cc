#include "usage/recorder.h"

#include <gmock/gmock.h>

#include <utility>
#include <vector>

#include "usage/examples.h"

namespace alicorn::usage {
namespace {

// Ann's pod runs throughout. The leader stores its book at 10:00, and Bob's pod ends three minutes later.
class TakeOver : public testing::Test {
 protected:
  TakeOver() {
    Ledger leader(at_hour(0));
    leader.advance(std::vector{ann_, gpu_of("bob", at_hour(9))}, at_hour(10), kListed);
    stored_ = leader.book();
    step({ann_, gpu_of("bob", at_hour(9))}, 9.5);
    step({gpu_of("bob", at_hour(9), at_hour(10.05))}, 10.05);
  }

  void step(std::vector<UsageChange> changes, double hour, bool synced = true) {
    standby_.add({}, {.changes = std::move(changes), .synced = synced, .standing_by = true}, at_hour(hour));
  }

  static std::vector<MissingSpan> missing(const Book& book) {
    return by_user(book, {book.since, book.through}).missing;
  }

  const UsageChange ann_ = gpu_of("ann", at_hour(1));
  Book stored_;
  Recorder standby_;
};

TEST_F(TakeOver, AStandbyFillsInWhatTheLeaderHadNotStored) {
  for (int conflicts = 0; conflicts < 2; ++conflicts) standby_.restore(stored_, {ann_});
  step({gpu_of("eve", at_hour(10.1))}, 10.1);
  step({}, 10.2);
  const Book book = standby_.book_to_store().value();
  EXPECT_DOUBLE_EQ(gpu_hours(book, "ann"), 9.2);
  EXPECT_DOUBLE_EQ(gpu_hours(book, "bob"), 1.05);
  EXPECT_DOUBLE_EQ(gpu_hours(book, "eve"), 0.1);
  EXPECT_TRUE(missing(book).empty());
}

TEST_F(TakeOver, EndsThatAreForgottenAreNamedAsMissing) {
  step({}, 11);
  standby_.restore(stored_, {ann_});
  const Book book = standby_.read().book;
  EXPECT_EQ(gpu_hours(book, "ann"), 10);
  EXPECT_EQ(gpu_hours(book, "bob"), 1);
  EXPECT_THAT(missing(book), testing::ElementsAre(MissingSpan{at_hour(10), at_hour(10.05)}));
}

TEST_F(TakeOver, AStandbyThatHadToListAgainMayHaveMissedPods) {
  step({}, 10.06, /*synced=*/false);
  standby_.restore(stored_, {ann_});
  EXPECT_FALSE(standby_.book_to_store());
  EXPECT_EQ(standby_.read().book.through, at_hour(10));
  step({}, 10.1);
  EXPECT_THAT(missing(standby_.read().book), testing::ElementsAre(MissingSpan{at_hour(10), at_hour(10.1)}));
}

TEST_F(TakeOver, ANewEngineStartsFromNothing) {
  ASSERT_TRUE(standby_.book_to_store());
  standby_.reset();
  EXPECT_FALSE(standby_.book_to_store());
  step({ann_}, 12);
  EXPECT_EQ(gpu_hours(standby_.read().book, "ann"), 11);
  EXPECT_EQ(gpu_hours(standby_.read().book, "bob"), 0);
}

}  // namespace
}  // namespace alicorn::usage
