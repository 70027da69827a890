#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/overloaded.h"
#include "engine/engine.h"
#include "engine/naive_scheduler.h"
#include "engine/random_changes.h"
#include "engine/writes/binder.h"

namespace alicorn::test {
namespace {

// A large cluster has several blocks of nodes. The naive scheduler is slow there, so such a run is shorter.
bool is_large(std::uint64_t seed) { return seed % 4 == 0; }

// One engine on a cluster that changes at random, behind an API server that is slow, loses answers and refuses.
class RandomRun {
 public:
  explicit RandomRun(std::uint64_t seed)
      : dice_(seed), changes_(cluster_, dice_, is_large(seed) ? 70 + dice_.below(80) : 2 + dice_.below(10)) {
    cluster_.relist();
  }

  void stir(int steps) {
    for (int i = 0; i < steps && !testing::Test::HasFailure(); ++i) {
      for (std::size_t n = dice_.below(4); n > 0; --n) changes_.make_one();
      if (dice_.percent(2)) cluster_.relist();
      if (dice_.percent(1)) restart();
      cluster_.now += std::chrono::milliseconds(dice_.percent(3) ? 40'000 : dice_.below(900));
      serve_writes(/*faulty=*/true);
      step(dice_.percent(70) ? cluster_.unheard.size() : dice_.below(cluster_.unheard.size() + 1));
    }
  }

  void come_to_rest() {
    for (int i = 0; i < 200 && !testing::Test::HasFailure(); ++i) {
      serve_writes(/*faulty=*/false);
      changes_.serve_claims(100);
      step(cluster_.unheard.size());
      if (!writes_.empty()) continue;
      if (wake_ > cluster_.now + std::chrono::hours(1)) return;
      cluster_.now = wake_;
    }
    ADD_FAILURE() << "the engine does not come to rest";
  }

  void expect_nothing_missed() {
    engine_.forget_refusals();
    step(0);
    EXPECT_THAT(writes_, testing::IsEmpty());

    // Every pod is where the cluster has it, and every pod that waits says why.
    const ClusterView view = engine_.view(ViewScope::Full);
    std::map<std::string, std::string> seen;
    for (const PodRow& pod : view.pods) {
      seen[pod.spec->name] = pod.node ? view.nodes[*pod.node].spec->name : "";
      EXPECT_TRUE(pod.node || pod.wait) << pod.spec->name;
    }
    std::map<std::string, std::string> actual;
    for (const auto& [name, pod] : cluster_.pods()) {
      const bool rejected = pod->waiting.message.starts_with("application rejected") && !seen.contains(name);
      const bool pending = pod->ours && !pod->deleting && pod->gates.empty() && !rejected;
      if (pod->node_name.empty() ? pending : cluster_.nodes().contains(pod->node_name)) actual[name] = pod->node_name;
    }
    EXPECT_EQ(seen, actual);
  }

  void expect_nothing_left_behind() {
    while (!cluster_.pods().empty()) cluster_.remove_pod(std::string(cluster_.pods().begin()->first));
    come_to_rest();
    const ClusterView view = engine_.view(ViewScope::Full);
    EXPECT_THAT(view.applications, testing::IsEmpty());
    for (const QueueRow& queue : view.queues) {
      EXPECT_TRUE(queue.is_managed && !queue.draining && queue.users.empty() && queue.groups.empty()) << queue.path;
    }
  }

  const std::vector<std::string>& decisions() const { return decisions_; }

 private:
  void restart() {
    engine_ = Engine();
    writes_.clear();
    in_window_.clear();
    cluster_.unheard.clear();
    cluster_.relist();
  }

  void serve_writes(bool faulty) {
    std::erase_if(writes_, [&](const Effect& effect) {
      if (faulty && dice_.percent(30)) return false;
      std::visit(Overloaded{[&](const auto& write)
                              requires requires { cluster_.carry_out(write); }
                            { serve(write, faulty); },
                            [](const auto&) {}},
                            effect);
      return true;
    });
  }

  void serve(const auto& write, bool faulty) {
    using enum WriteOutcome;
    WriteOutcome outcome = Unclear;
    if (faulty && dice_.percent(15)) {
      outcome = std::array{Refused, NotTried, Unclear}.at(dice_.below(3));
    } else if (const WriteOutcome real = cluster_.carry_out(write); !faulty || dice_.percent(90)) {
      outcome = real;
    }
    // The answer and the watch race each other.
    const auto place = dice_.percent(50) ? cluster_.unheard.begin() : cluster_.unheard.end();
    cluster_.unheard.insert(place, WriteEnded{.id = write.id, .outcome = outcome});
  }

  void step(std::size_t fact_count) {
    std::vector<Fact> facts = {TimeIs{cluster_.now}};
    for (; fact_count > 0; --fact_count) {
      facts.push_back(std::move(cluster_.unheard.front()));
      cluster_.unheard.pop_front();
      heard_.note(facts.back());
      if (const auto* ended = std::get_if<WriteEnded>(&facts.back())) in_window_.erase(ended->id);
    }
    engine_.observe(facts);
    const ClusterView before = engine_.view(ViewScope::Full);
    std::vector<std::string> made = take(engine_.decide(), before);

    const std::size_t room = made.size() + engine::Binder::kWindow - in_window_.size();
    std::vector<std::string> expected = naive_decisions(before, heard_, room);
    // Not every pod that awaits volumes causes a write, so effects do not show their order.
    const auto awaiting = std::ranges::stable_partition(expected, [](const auto& text) { return !text.contains('='); });
    std::ranges::sort(awaiting);
    ASSERT_EQ(made, expected);
    ASSERT_THAT(engine_.audit(), testing::IsEmpty());
    decisions_.insert(decisions_.end(), made.begin(), made.end());
  }

  // Returns the new placements: binds in their order, then those that await volumes, sorted.
  std::vector<std::string> take(const Effects& effects, const ClusterView& before) {
    std::set<std::string> placed;
    for (const PodRow& pod : before.pods) {
      if (pod.node) placed.insert(pod.spec->uid);
    }
    std::vector<std::string> made;
    wake_ = kNever;
    for (const Effect& effect : effects) {
      if (const auto* bind = std::get_if<Bind>(&effect)) {
        in_window_.insert(bind->id);
        if (!placed.contains(bind->pod->uid)) made.push_back(bind->pod->name + " " + bind->node);
      }
      if (const auto* write = std::get_if<ReserveVolume>(&effect)) in_window_.insert(write->id);
      if (const auto* write = std::get_if<SelectNode>(&effect)) in_window_.insert(write->id);
      if (const auto* wake = std::get_if<WakeAt>(&effect)) {
        wake_ = wake->when;
      } else if (!std::holds_alternative<PostEvent>(effect)) {
        writes_.push_back(effect);
      }
    }
    const ClusterView after = engine_.view(ViewScope::Full);
    std::set<std::string> awaiting;
    for (const PodRow& pod : after.pods) {
      if (!pod.awaited_volumes.empty() && !placed.contains(pod.spec->uid)) awaiting.insert(spell_decision(after, pod));
    }
    made.insert(made.end(), awaiting.begin(), awaiting.end());
    return made;
  }

  TestCluster cluster_;
  Dice dice_;
  RandomChanges changes_;
  Engine engine_;
  Heard heard_;
  Effects writes_;
  std::set<WriteId> in_window_;
  Instant wake_ = kNever;
  std::vector<std::string> decisions_;
};

constexpr int kRandomSteps = 120;

// ALICORN_SEEDS=1000 tries more.
std::uint64_t seed_count() {
  const char* count = std::getenv("ALICORN_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return count == nullptr ? 12 : std::stoul(count);
}

class RandomRuns : public testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomRuns, DecideAsTheNaiveSchedulerDoesAndLeaveNoPodStuck) {
  RandomRun run(GetParam());
  run.stir(is_large(GetParam()) ? kRandomSteps / 3 : kRandomSteps);
  run.come_to_rest();
  run.expect_nothing_missed();
  run.expect_nothing_left_behind();
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomRuns, testing::Range<std::uint64_t>(0, seed_count()));

// Hash tables are seeded by address, so a decision that leaned on their order would differ between the two.
TEST(Determinism, TheSameFactsGiveTheSameDecisions) {
  RandomRun first(1);
  RandomRun second(1);
  first.stir(kRandomSteps);
  second.stir(kRandomSteps);
  EXPECT_GT(first.decisions().size(), 10U);
  EXPECT_EQ(first.decisions(), second.decisions());
}

}  // namespace
}  // namespace alicorn::test
