#include <gtest/gtest.h>

#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "constraints/rules.h"

namespace alicorn::constraints {
namespace {

constexpr std::uint32_t kNodeCount = 6;

class Trials : public testing::Test {
 protected:
  Trials() {
    for (std::uint32_t i = 0; i < kNodeCount; ++i) {
      const std::string name = "n" + std::to_string(i);
      nodes.push_back({.name = name, .labels = {{"host", name}, {"zone", std::to_string(i % 3)}}});
      rules.filters().node_changed(NodeId{i}, nullptr, &nodes.back());
      rules.storage().seen(
          std::make_shared<const CsiNodeSpec>(CsiNodeSpec{.key = name, .attach_limits = {{"csi", 1}}}));
      const VolumeTraits traits = {.access_modes = {i == 0 ? "ReadWriteOncePod" : "ReadWriteOnce"}};
      rules.storage().seen(std::make_shared<const VolumeSpec>(VolumeSpec{.key = name, .csi = CsiVolume{"csi", name}}));
      rules.storage().seen(
          std::make_shared<const ClaimSpec>(ClaimSpec{.key = name, .wanted = traits, .volume = name, .bound = true}));
    }
  }

  PodConstraints random_pod() {
    const auto sometimes = [&] { return dice() % 5 == 0; };
    const auto role = [&] { return std::to_string(dice() % 2); };
    const auto term = [&] {
      return AffinityTerm{.selector = {.labels = {{.key = "role", .values = {role()}}}, .namespaces = {"x"}},
                          .topology_key = dice() % 2 == 0 ? "host" : "zone"};
    };
    PodSpec pod{.namespace_name = "x", .labels = {{"role", role()}}, .deleting = sometimes()};
    if (sometimes()) pod.peer_rules.edit().host_ports = {{.port = 80}};
    if (sometimes()) pod.peer_rules.edit().affinity = {term()};
    if (sometimes()) pod.peer_rules.edit().anti_affinity = {term()};
    if (sometimes()) pod.peer_rules.edit().spread = {{.selector = term().selector, .topology_key = "zone"}};
    if (sometimes()) pod.volumes.edit().disks = {{.identity = "d", .shareable = sometimes()}};
    if (dice() % 2 == 0) pod.volumes.edit().claims = {{.key = "n" + role()}};
    return rules.constraints_of(pod);
  }

  std::vector<std::optional<Reason>> verdicts(const PodConstraints& pod, WatchedCounters& counters,
                                              const Trial& trial) {
    const NodeFilter filter = rules.filters().intern({});
    const auto checks = rules.prepare({.filter = filter, .constraints = pod, .counters = counters}, trial);
    std::vector<std::optional<Reason>> reasons(kNodeCount);
    for (std::uint32_t i = 0; i < kNodeCount; ++i) reasons[i] = checks.value().refusal(NodeId{i});
    return reasons;
  }

  std::mt19937 dice{1};
  Namespaces namespaces;
  std::deque<NodeSpec> nodes;
  Rules rules{namespaces};
};

TEST_F(Trials, AnswerAsIfTheMovesHadBeenMadeAndChangeNothing) {
  const PodConstraints keeps_the_label_read =
      rules.constraints_of({.peer_rules = PeerRulesSpec{.affinity = {{.selector = {.labels = {{.key = "role"}}}}}}});
  std::set<Reason> decided_by_trial;
  for (int round = 0; round < 600; ++round) {
    SCOPED_TRACE(round);
    std::deque<PodConstraints> pods;
    std::vector<Move> present;
    std::vector<Move> moves;
    for (int i = 0; i < 8; ++i) {
      const Move move{.constraints = &pods.emplace_back(random_pod()),
                      .node = static_cast<NodeId>(dice() % kNodeCount)};
      (i < 6 ? present : moves).push_back(move);
      if (i < 3 || (i == 7 && round % 2 == 0)) moves.push_back(move.reversed());
    }
    for (const Move& move : present) rules.apply(move);

    const PodConstraints pod = random_pod();
    WatchedCounters counters;
    const auto before = verdicts(pod, counters, {});
    Trial trial;
    for (const Move& move : moves) {
      trial.add(move);
      verdicts(pod, counters, trial);  // What it works out for the earlier moves must not go stale.
    }
    const auto supposed = verdicts(pod, counters, trial);
    ASSERT_EQ(verdicts(pod, counters, {}), before);
    for (const Move& move : moves) rules.apply(move);
    ASSERT_EQ(verdicts(pod, counters, {}), supposed);

    for (std::uint32_t i = 0; i < kNodeCount; ++i) {
      if (before[i] && !supposed[i]) decided_by_trial.insert(*before[i]);
    }
    present.insert(present.end(), moves.begin(), moves.end());
    for (const Move& move : std::views::reverse(present)) rules.apply(move.reversed());
  }
  EXPECT_EQ(decided_by_trial,
            (std::set{Reason::HostPort, Reason::DiskInUse, Reason::ClaimInUse, Reason::AttachLimit, Reason::Spread,
                      Reason::PodAffinity, Reason::PodAntiAffinity, Reason::OthersAntiAffinity}));
}

}  // namespace
}  // namespace alicorn::constraints
