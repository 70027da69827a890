#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/resource_map.h"
#include "model/cause.h"
#include "model/view.h"

// The answer to "why is my pod pending?". Each part is there only if it bears on the cause.
namespace alicorn {

struct LimitInTheWay {
  std::string kind;  // "queue", "user" or "group".
  std::string name;  // For a queue, its path.
  std::string queue;
  std::string resource;  // Or "applications".
  Amount used = 0;
  Amount limit = 0;
  Amount asked = 0;        // By the pod, or by its whole gang.
  Amount job_asks = 0;     // By all of its job's waiting pods.
  Amount asked_ahead = 0;  // By the pods of other jobs that would take their part of the limit first.
};

struct NodesInTheWay {
  struct Count {
    std::string reason;
    std::size_t nodes = 0;
  };
  struct NearestMiss {
    std::string node;
    std::string reason;   // The rule that refuses the pod there, if any does.
    ResourceMap lacking;  // What it asks for beyond the node's free room.
  };

  std::size_t total = 0;
  std::vector<Count> counts;  // Most nodes first.
  std::optional<NearestMiss> nearest_miss;
  std::string reserved;  // The node that is kept for the pod, if any.
};

// No domain of a required level has room for the members that must share one.
struct DomainInTheWay {
  std::string level;  // A node label.
  std::size_t members = 0;
  // The domain that comes closest, as the values of the levels down to its own. Empty if no node has the label.
  std::string closest;
  bool is_named_by_node =
      false;  // As "the rack of n1". Tenants may not read the values of other labels than the levels.
  bool has_other_members = false;  // Members run there, so no other domain would do.
  std::size_t members_with_room = 0;
  ResourceMap lacking;  // What the other members ask for.
};

// An application that has what the pod needs. Without a name, it is a sum of several.
struct HeldBy {
  std::string application;
  std::string namespace_name;
  std::string queue;
  std::string user;
  bool is_foreign = false;  // It stands for all the pods of other schedulers.
  std::size_t applications = 1;
  ResourceMap used;
  ResourceMap placeholders;  // The part of `used` in which nothing runs.
  ResourceMap held;          // Room that is held for its waiting pods.
  Amount weight = 0;         // How much it has of what is short.
};

struct Holders {
  static constexpr std::size_t kMostNamed = 5;
  static constexpr std::size_t kMostQueues = 5;

  std::vector<HeldBy> named;
  std::vector<HeldBy> others;  // Only their queues and amounts are told.

  // Largest first: the named ones, and the others summed by queue. One sum without a queue has the smallest queues'.
  std::vector<HeldBy> listed() const;
};

struct Victim {
  std::string namespace_name;
  std::string title;  // "namespace/name"
  std::string queue;
};

struct PreemptionExplanation {
  PreemptionStatus status = PreemptionStatus::NoUse;
  std::string text;
  std::optional<Instant> at;  // When it will next be tried, or when the victims must have gone.
  std::vector<Victim> victims;
};

struct PodExplanation {
  std::string namespace_name;
  std::string name;
  std::string application;
  std::string queue;  // Empty until its application is in one.
  std::string user;
  Instant created;
  ResourceMap request;
  std::string node;  // Once it has one.

  Cause cause = Cause::None;
  std::string summary;  // One line, which is also its event.
  std::optional<LimitInTheWay> limit;
  std::optional<NodesInTheWay> nodes;
  std::optional<DomainInTheWay> domain;
  std::optional<GangRow> gang;
  std::optional<PodGroupRow> pod_group;
  std::string turn_of;  // The application whose hold keeps the gang waiting. It is the only holder.
  // For a pod that its gang holds back: why the placeholders wait. They wait as one, so it has one at most.
  std::vector<PodExplanation> placeholders;
  Holders holders;
  std::optional<std::size_t> pods_ahead;  // Those that wait in its queue, and are offered room before it.
  std::optional<StartEstimate> estimate;
  std::optional<PreemptionExplanation> preemption;
  std::vector<std::string> policies;  // Sentences: what the policies of its queue mean for it.
  std::vector<std::string> remedies;  // Sentences: each a change that would remove the cause.
  std::vector<RuleOutcome> placement;
};

struct ApplicationExplanation {
  struct Waiting {
    std::size_t pods = 0;
    PodExplanation first;  // The first pod stands for them all.
  };

  std::string application;
  std::string namespace_name;
  std::string queue;
  std::string user;
  ApplicationState state = ApplicationState::New;
  Instant created;  // When its first pod was.
  std::string summary;
  std::size_t placed_pods = 0;
  std::size_t waiting_pods = 0;
  std::optional<StartEstimate> estimate;
  std::vector<Waiting> waiting;  // Most urgent first, ten kinds at most.
  std::vector<RuleOutcome> placement;
};

}  // namespace alicorn
