#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "usage/day_format.h"
#include "usage/examples.h"
#include "usage/history_format.h"
#include "usage/packing.h"

namespace alicorn::usage {
namespace {

const Date kFirst = date_of(kMidnight);

// Stores of this version must stay readable, so the text is spelt out.
TEST(DayFormat, Version1IsRead) {
  const std::string text = R"({"day": "2026-11-01", "missing": [{"from": 5, "to": 7, "lacks": "ended-pods"}],
                               "rows": [["root.a", "ml", "ann", 3, {"gpu": 1.5}, {"gpu": 2}]]})";
  Day day = {{{{"root.a", "ml", "ann"}, {{{"gpu", 1.5}}, {{"gpu", 2}}, Instant(Duration(3))}}},
             {{Instant(Duration(5)), Instant(Duration(7))}}};
  EXPECT_EQ(unpack_day(kFirst, gzipped(text)), day);
  EXPECT_EQ(unpack_day(kFirst, *fit_and_pack(kFirst, day, kListed)), day);
  EXPECT_FALSE(unpack_day(day_after(kFirst), gzipped(text)));
}

TEST(DayFormat, DamageIsNoticed) {
  Day day = {.rows = {{{"root.a", "ml", "ann"}, {.pods = {{"gpu", 0.1}}}}}};
  const std::string whole = *fit_and_pack(kFirst, day, kListed);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    EXPECT_FALSE(unpack_day(kFirst, whole.substr(0, i)));
    std::string flipped = whole;
    flipped[i] ^= 4;
    EXPECT_EQ(unpack_day(kFirst, flipped).value_or(day), day) << "only gzip's own header may change unnoticed";
  }
  for (const std::string row : {"1", R"(["q", "n", "u", 0, {}])", R"(["q", "n", "u", 0, {"gpu": "1"}, {}])"}) {
    EXPECT_FALSE(unpack_day(kFirst, gzipped(R"({"day": "2026-11-01", "missing": [], "rows": [)" + row + "]}"))) << row;
  }
}

TEST(DayFormat, NoNameMakesADayUnreadable) {
  Day day = {.rows = {{{"root.a", "ml", std::string("\"\0\n\xff", 4)}, {.pods = {{"\xc3", 1}}}}}};
  EXPECT_EQ(unpack_day(kFirst, *fit_and_pack(kFirst, day, kListed)).value().rows.begin()->first.user,
            std::string("\"\0\n?", 4));
}

TEST(DayFormat, ManySpansAreJoinedAndNoneIsLost) {
  Day day;
  for (int i = 0; i < 200; ++i) day.missing.push_back({at_hour(i * 0.1), at_hour((i * 0.1) + 0.01)});
  const std::vector<MissingSpan> all = day.missing;
  fit_and_pack(kFirst, day, kListed);
  EXPECT_EQ(day.missing.size(), kMostSpansPerDay);
  for (const MissingSpan& span : all) {
    EXPECT_TRUE(
        std::ranges::any_of(day.missing, [&](auto kept) { return kept.from <= span.from && span.to <= kept.to; }));
  }
}

// 200 users in 20 namespaces each have a row, beside 10,000 rows that `invent` changes.
void expect_others_keep_their_detail(const std::function<void(UsageOwner&, Use&, std::mt19937&)>& invent) {
  std::mt19937 random(1);
  Rows others;
  for (int i = 0; i < 200; ++i) {
    others[{"root.shared", "team-" + std::to_string(i % 20), "user-" + std::to_string(i)}].pods = {{"gpu", 1}};
  }
  Day day = {.rows = others};
  for (int i = 0; i < 10'000; ++i) {
    UsageOwner owner = {"root.shared", "greedy", "eve"};
    Use use = {.pods = {{"gpu", 2}}};
    invent(owner, use, random);
    day.rows[owner] += use;
  }
  const auto totals = [](const Rows& rows) {
    std::pair<double, double> gpus_and_all;
    for (const auto& [owner, use] : rows) {
      for (const auto& [name, seconds] : use.pods)
        (name == "gpu" ? gpus_and_all.first : gpus_and_all.second) += seconds;
    }
    return gpus_and_all;
  };
  const auto before = totals(day.rows);
  const Packed packed = fit_and_pack(kFirst, day, kListed);
  EXPECT_LE(packed->size(), kMostDayBytes);
  Rows stored = unpack_day(kFirst, *packed).value().rows;
  EXPECT_EQ(totals(stored), before);
  for (const auto& [owner, use] : others) ASSERT_EQ(stored[owner], use) << owner.user;
}

TEST(DayFormat, InventedUsersCostOnlyTheirNamespaceItsDetail) {
  expect_others_keep_their_detail([](UsageOwner& owner, Use&, auto& random) { owner.user = random_name(random, 60); });
}

TEST(DayFormat, InventedNamespacesCostOnlyTheirUserItsDetail) {
  expect_others_keep_their_detail([](UsageOwner& owner, Use&, auto& random) {
    owner.namespace_name = random_name(random, 60);
    owner.queue = "root." + owner.namespace_name;
  });
}

TEST(DayFormat, InventedNamespacesAndUsersCostOnlyTheirQueueItsDetail) {
  expect_others_keep_their_detail([](UsageOwner& owner, Use&, auto& random) {
    owner = {"root.greedy", random_name(random, 30), random_name(random, 30)};
  });
}

TEST(DayFormat, InventedResourcesHideNoGpus) {
  expect_others_keep_their_detail([](UsageOwner&, Use& use, auto& random) { use.pods[random_name(random, 60)] = 1; });
}

TEST(HistoryFormat, Version1IsRead) {
  const History history = {Instant(Duration(9)),
                           {{"ml", "ann", "train", {Duration(1), Duration(2)}, true, Instant(Duration(3))}},
                           {{"root.a", "ann", {{"gpu", 0.1}}}}};
  EXPECT_EQ(unpack_history(gzipped(R"({"asOf": 9, "runs": [["ml", "ann", "train", [1, 2], true, 3]],
                                       "use": [["root.a", "ann", {"gpu": 0.1}]]})")),
            history);
  EXPECT_EQ(unpack_history(pack_history(history)), history);
  EXPECT_FALSE(unpack_history(gzipped(R"({"asOf": 9, "runs": [[]], "use": []})")));
}

TEST(HistoryFormat, TheNamespaceWithTheMostRowsLosesItsOldest) {
  std::mt19937 random(1);
  History history;
  for (int i = 0; i < 3000; ++i) history.runs.push_back({"greedy", random_name(random, 1000), "", {Duration(1)}});
  history.runs.push_back({"ml", "ann", "", {Duration(1)}});
  const std::string packed = pack_history(history);
  EXPECT_LE(packed.size(), kMostHistoryBytes);
  const History kept = unpack_history(packed).value();
  EXPECT_LT(kept.runs.size(), history.runs.size());
  EXPECT_EQ(kept.runs.front(), history.runs.front());
  EXPECT_EQ(kept.runs.back(), history.runs.back());
}

}  // namespace
}  // namespace alicorn::usage
