#include "engine/planning/search_pacer.h"

#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <vector>

#include "engine/queueing/backlog.h"

namespace alicorn::engine {
namespace {

using namespace std::chrono_literals;

// Each queue always has another class that wants a costly search. Returns how many ran in the last of three minutes.
int searches_in_a_minute(std::size_t queue_count, SearchPacer::Terms terms, bool succeeds) {
  InternTables tables;
  NodeIndex index(tables.rules);
  Backlog backlog(index);
  State state(tables, backlog, index);
  SearchPacer pacer(state, index.work(), terms);
  std::vector<Queue> queues(queue_count);
  for (std::size_t i = 0; i < queue_count; ++i) queues[i].path = std::to_string(i);

  int searches = 0;
  for (Duration time = 1min; time < 4min; time += 100ms) {
    state.advance_to(Instant(time));
    const auto search = [&] {
      index.work().visits += 100'000;
      searches += time >= 3min ? 1 : 0;
      return succeeds;
    };
    for (const Queue& queue : queues) {
      PacedSearch first_of_its_class;
      Wait wait;
      pacer.run(queue, first_of_its_class, 0, wait, search);
    }
  }
  return searches;
}

TEST(SearchPacer, ManyQueuesWhoseSearchesFailShareTheAllowanceOfAFew) {
  const int of_one = searches_in_a_minute(1, SearchPacer::kForStarts, /*succeeds=*/false);
  EXPECT_NEAR(of_one, 300, 5);
  EXPECT_NEAR(searches_in_a_minute(4, SearchPacer::kForStarts, /*succeeds=*/false), 4 * of_one, 20);
  EXPECT_NEAR(searches_in_a_minute(100, SearchPacer::kForStarts, /*succeeds=*/false), 4 * of_one, 100);
}

TEST(SearchPacer, OnlyASearchForAHoldIsPaidForWhenItSucceeds) {
  EXPECT_EQ(searches_in_a_minute(10, SearchPacer::kForStarts, /*succeeds=*/true), 10 * 600);
  EXPECT_NEAR(searches_in_a_minute(10, SearchPacer::kForHolds, /*succeeds=*/true), 300, 15);
}

}  // namespace
}  // namespace alicorn::engine
