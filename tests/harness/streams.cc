#include "harness/streams.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/overloaded.h"

namespace alicorn::test {
namespace {

constexpr std::array<std::string_view, kSources.size()> kWatchStreams = {
    "namespaces",     "nodes",    "pods",           "spark-jobs", "priority-classes", "budgets", "pod-groups",
    "volcano-groups", "jobs",     "device-classes", "slices",     "resource-claims",  "claims",  "volumes",
    "classes",        "csinodes", "csidrivers",     "capacities", "attachments"};

Source source_of(PodGroupApi api) {
  return api == PodGroupApi::Volcano ? Source::VolcanoGroups : Source::CoschedulingGroups;
}

}  // namespace

std::string_view stream_of(Source source) { return kWatchStreams.at(std::to_underlying(source)); }

std::string_view stream_of(const Fact& fact) {
  using enum Source;
  return std::visit(
      Overloaded{
          [](const OneOf<TimeIs, StandingBy, TakingOver, HistoryLoaded, PlansHandedOver, ForecastMade> auto&) {
            return std::string_view();
          },
          [](const ConfigurationChanged&) { return std::string_view("queues"); },
          [](const OneOf<WriteEnded, GroupsLookedUp> auto&) { return kAnswerStream; },
          [](const OneOf<ListStarted, Synced, StorageGone, DeviceObjectGone> auto& about) {
            return stream_of(about.source);
          },
          [](const OneOf<StorageSeen, DeviceObjectSeen> auto& seen) {
            return stream_of(alicorn::source_of(seen.object));
          },
          [](const OneOf<NamespaceSeen, NamespaceGone> auto&) { return stream_of(Namespaces); },
          [](const OneOf<NodeSeen, NodeGone> auto&) { return stream_of(Nodes); },
          [](const OneOf<PodSeen, PodGone, MemberSucceeded> auto&) { return stream_of(Pods); },
          [](const PodGroupSeen& seen) { return stream_of(source_of(seen.spec->key.api)); },
          [](const PodGroupGone& gone) { return stream_of(source_of(gone.key.api)); },
          [](const OneOf<JobSeen, JobGone> auto&) { return stream_of(Jobs); },
          [](const OneOf<SparkJobSeen, SparkJobGone> auto&) { return stream_of(SparkJobs); },
          [](const OneOf<PriorityClassSeen, PriorityClassGone> auto&) { return stream_of(PriorityClasses); },
          [](const OneOf<DisruptionBudgetSeen, DisruptionBudgetGone> auto&) { return stream_of(DisruptionBudgets); }},
      fact);
}

Source source_of_stream(std::string_view stream) {
  const auto* found = std::ranges::find(kWatchStreams, stream);
  if (found == kWatchStreams.end()) throw std::invalid_argument("unknown watch: " + std::string(stream));
  return kSources.at(found - kWatchStreams.begin());
}

std::vector<Fact> take_batch(std::deque<Fact>& unheard, const std::vector<std::string>& order) {
  struct Share {
    std::size_t rank = 0;
    std::size_t left = std::numeric_limits<std::size_t>::max();
  };
  std::map<std::string_view, Share> shares = {{"", {}}};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t equals = order[i].find('=');
    Share& share = shares[std::string_view(order[i]).substr(0, equals)] = {.rank = i + 1};
    if (equals != std::string::npos) share.left = std::stoul(order[i].substr(equals + 1));
  }

  std::vector<std::vector<Fact>> by_rank(order.size() + 2);
  for (Fact& fact : std::exchange(unheard, {})) {
    Share& share = shares.try_emplace(stream_of(fact), Share{.rank = order.size() + 1}).first->second;
    if (share.left == 0) {
      unheard.push_back(std::move(fact));
    } else {
      --share.left;
      by_rank[share.rank].push_back(std::move(fact));
    }
  }
  std::vector<Fact> batch;
  for (std::vector<Fact>& facts : by_rank) std::ranges::move(facts, std::back_inserter(batch));
  return batch;
}

}  // namespace alicorn::test
