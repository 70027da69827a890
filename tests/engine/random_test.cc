#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "base/overloaded.h"
#include "engine/engine.h"
#include "engine/invariants.h"
#include "engine/naive_scheduler.h"
#include "engine/random_changes.h"
#include "engine/writes/binder.h"

namespace alicorn::test {
namespace {

// A large cluster has several blocks of nodes. The naive scheduler is slow there, so such a run is shorter.
bool is_large(std::uint64_t seed) { return seed % 4 == 0; }

std::size_t node_count_for(std::uint64_t seed, Contention contention, Dice& dice) {
  return is_large(seed) && contention == Contention::Off ? 70 + dice.below(80) : 2 + dice.below(10);
}

// The naive scheduler makes no claims, and starts no gangs.
bool is_beyond_naive(const ClusterView& before, const std::vector<Record>& records) {
  return std::ranges::count(records, RecordDetail::NodeReservation, &Record::detail) != 0 ||
         std::ranges::any_of(before.applications,
                             [](const ApplicationRow& row) { return row.gang && !row.pending.empty(); });
}

std::map<std::string, ResourceMap> usage_by_node(const ClusterView& view) {
  std::map<std::string, ResourceMap> usage = {{"all", view.queues.front().used}};
  for (const NodeRow& node : view.nodes) usage[node.spec->name] = node.free;
  return usage;
}

// One engine on a cluster that changes at random, behind an API server that is slow, loses answers and refuses.
class RandomRun {
 public:
  RandomRun(std::uint64_t seed, Contention contention)
      : dice_(seed), changes_(cluster_, dice_, node_count_for(seed, contention, dice_), contention) {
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

  // Until no write has been made for longer than any time-out. Events do not count: they are renewed for ever.
  void come_to_rest() {
    Instant last_write = cluster_.now;
    for (int i = 0; i < 1000 && !testing::Test::HasFailure(); ++i) {
      serve_writes(/*faulty=*/false);
      changes_.serve_claims(100);
      changes_.end_terminating(100);
      step(cluster_.unheard.size());
      if (!writes_.empty()) last_write = cluster_.now;
      if (!writes_.empty() || !cluster_.unheard.empty()) continue;
      if (wake_ > last_write + std::chrono::minutes(30)) return;
      cluster_.now = wake_;
    }
    EXPECT_TRUE(testing::Test::HasFailure()) << "the engine does not come to rest";
  }

  void expect_nothing_missed() {
    if (testing::Test::HasFailure()) return;
    engine_.forget_refusals();
    step(0);
    EXPECT_THAT(writes_, testing::IsEmpty());
    EXPECT_THAT(naive_decisions(engine_.view(ViewScope::Full), heard_, 1), testing::IsEmpty());

    // Every pod is where the cluster has it, and every pod that waits says why.
    const ClusterView view = engine_.view(ViewScope::Full);
    std::map<std::string, std::string> seen;
    for (const PodRow& pod : view.pods) {
      seen[pod.spec->name] = pod.node ? view.nodes[*pod.node].spec->name : "";
      EXPECT_TRUE(pod.node || pod.wait) << pod.spec->name;
      if (pod.wait) expect_explained(*pod.spec, view.waits[*pod.wait]);
      EXPECT_TRUE(!pod.claim || pod.claim->kind == ClaimKind::Reservation) << pod.spec->name;
      EXPECT_FALSE(pod.node && pod.spec->membership.placeholder) << pod.spec->name << " has outlived every time-out";
    }
    std::map<std::string, std::string> actual;
    for (const auto& [name, pod] : cluster_.pods()) {
      const bool rejected = pod->waiting.message.starts_with("application rejected") && !seen.contains(name);
      const bool pending = pod->ours && !pod->deleting && pod->gates.empty() && !rejected;
      if (pod->node_name.empty() ? pending : cluster_.nodes().contains(pod->node_name)) actual[name] = pod->node_name;
    }
    EXPECT_EQ(seen, actual);
  }

  void expect_same_after_restart() {
    if (testing::Test::HasFailure()) return;
    const auto usage = usage_by_node(engine_.view(ViewScope::Full));
    restart();
    const std::vector<Fact> facts = hear(cluster_.unheard.size());
    engine_.observe(facts);
    life_cycles_.follow(engine_.take_report().records);
    EXPECT_EQ(usage_by_node(engine_.view(ViewScope::Full)), usage);
  }

  void expect_nothing_left_behind() {
    if (testing::Test::HasFailure()) return;
    while (!cluster_.pods().empty()) cluster_.remove_pod(std::string(cluster_.pods().begin()->first));
    come_to_rest();
    const ClusterView view = engine_.view(ViewScope::Full);
    EXPECT_THAT(view.applications, testing::IsEmpty());
    for (const QueueRow& queue : view.queues) {
      EXPECT_TRUE(queue.is_managed && !queue.draining && queue.users.empty() && queue.groups.empty()) << queue.path;
    }
  }

  // From now on a second engine hears all that the first does of the cluster.
  void start_standby() {
    standby_.emplace();
    standby_->observe(std::array<Fact, 1>{StandingBy{}});
    cluster_.relist();
  }

  void fail_over() {
    restart();
    engine_ = std::move(*standby_);
    standby_.reset();
    life_cycles_ = standby_life_cycles_;
    cluster_.unheard.emplace_front(TakingOver{});
  }

  const std::vector<std::string>& decisions() const { return decisions_; }

 private:
  void expect_explained(const PodSpec& pod, const WaitRow& wait) {
    const PodExplanation explanation = engine_.explain_pod(pod.namespace_name, pod.name).value();
    EXPECT_THAT(explanation.summary, testing::HasSubstr(wait.message));
    EXPECT_TRUE(!explanation.remedies.empty() || explanation.cause == Cause::Unsupported) << explanation.summary;
    EXPECT_THAT(last_told_[pod.uid],
                testing::Conditional(pod.membership.placeholder, testing::IsEmpty(), testing::Not(testing::IsEmpty())))
        << pod.name;
  }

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

  std::vector<Fact> hear(std::size_t fact_count) {
    std::vector<Fact> facts = {TimeIs{cluster_.now}};
    for (; fact_count > 0; --fact_count) {
      facts.push_back(std::move(cluster_.unheard.front()));
      cluster_.unheard.pop_front();
      heard_.note(facts.back());
      if (const auto* ended = std::get_if<WriteEnded>(&facts.back())) in_window_.erase(ended->id);
    }
    if (standby_) step_standby(facts);
    return facts;
  }

  void step_standby(std::vector<Fact> facts) {
    std::erase_if(facts, [](const Fact& fact) { return std::holds_alternative<WriteEnded>(fact); });
    for (const Effect& effect : standby_->step(facts)) EXPECT_TRUE(std::holds_alternative<WakeAt>(effect));
    standby_life_cycles_.follow(standby_->take_report().records);
    EXPECT_THAT(standby_->audit(), testing::IsEmpty());
    const ClusterView view = standby_->view(ViewScope::Full);
    for (const ApplicationRow& application : view.applications | std::views::take(2)) {
      EXPECT_FALSE(standby_->explain_application(application.id).value().summary.empty());
    }
  }

  void step(std::size_t fact_count) {
    engine_.observe(hear(fact_count));
    life_cycles_.follow(engine_.take_report().records);
    const ClusterView before = engine_.view(ViewScope::Full);
    const Effects effects = engine_.decide();
    const ClusterView after = engine_.view(ViewScope::Full);
    const std::vector<Record> records = engine_.take_report().records;
    const std::vector<std::string> made = take(effects, before, after);
    decisions_.insert(decisions_.end(), made.begin(), made.end());
    for (const Record& record : records)
      decisions_.push_back(fmt::format("{} {} {}", record.object, std::to_underlying(record.detail), record.reference));

    ASSERT_THAT(engine_.audit(), testing::IsEmpty());
    if (!after.applications.empty()) {
      const ApplicationRow& any = after.applications[records.size() % after.applications.size()];
      EXPECT_FALSE(engine_.explain_application(any.id).value().summary.empty());
    }
    life_cycles_.follow(records);
    if (after.synced) expect_lawful_pass(before, after, records, heard_);
    if (is_beyond_naive(before, records)) return;

    const std::size_t room = made.size() + engine::Binder::kWindow - in_window_.size();
    std::vector<std::string> expected = naive_decisions(before, heard_, room);
    // Not every pod that awaits volumes causes a write, so effects do not show their order.
    const auto awaiting = std::ranges::stable_partition(expected, [](const auto& text) { return !text.contains('='); });
    std::ranges::sort(awaiting);
    ASSERT_EQ(made, expected);
  }

  // Returns the new placements: binds in their order, then those that await volumes, sorted.
  std::vector<std::string> take(const Effects& effects, const ClusterView& before, const ClusterView& after) {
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
      if (const auto* write = std::get_if<DeletePod>(&effect)) {
        EXPECT_TRUE(write->pod->membership.placeholder || cluster_.is_marked(*write->pod)) << write->pod->name;
      }
      if (const auto* event = std::get_if<PostEvent>(&effect);
          event != nullptr && event->reason == "FailedScheduling") {
        last_told_[event->regarding.uid] = event->note;
      }
      if (const auto* wake = std::get_if<WakeAt>(&effect)) {
        wake_ = wake->when;
      } else if (!std::holds_alternative<PostEvent>(effect)) {
        writes_.push_back(effect);
      }
    }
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
  LifeCycles life_cycles_;
  std::optional<Engine> standby_;
  LifeCycles standby_life_cycles_;
  std::map<std::string, std::string> last_told_;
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
  RandomRun run(GetParam(), Contention::Off);
  run.stir(is_large(GetParam()) ? kRandomSteps / 3 : kRandomSteps);
  run.come_to_rest();
  run.expect_nothing_missed();
  run.expect_nothing_left_behind();
}

TEST_P(RandomRuns, KeepTheLawsOfGangsAndPreemptionAndComeToRest) {
  RandomRun run(GetParam(), Contention::On);
  run.stir(kRandomSteps);
  run.come_to_rest();
  run.expect_nothing_missed();
  run.expect_same_after_restart();
  run.expect_nothing_left_behind();
}

TEST_P(RandomRuns, AStandbyWritesNothingAndFinishesWhatTheLeaderBegan) {
  RandomRun run(GetParam(), Contention::On);
  run.start_standby();
  run.stir(kRandomSteps / 2);
  run.fail_over();
  run.come_to_rest();
  run.expect_nothing_missed();
  run.expect_nothing_left_behind();
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomRuns, testing::Range<std::uint64_t>(0, seed_count()));

// Hash tables are seeded by address, so a decision that leaned on their order would differ between the two.
TEST(Determinism, TheSameFactsGiveTheSameDecisions) {
  RandomRun first(1, Contention::On);
  RandomRun second(1, Contention::On);
  first.stir(kRandomSteps);
  second.stir(kRandomSteps);
  EXPECT_GT(first.decisions().size(), 10U);
  EXPECT_EQ(first.decisions(), second.decisions());
}

}  // namespace
}  // namespace alicorn::test
