#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/time.h"
#include "config/configuration.h"
#include "model/disruption.h"
#include "model/ending.h"
#include "model/job.h"
#include "model/namespace.h"
#include "model/node.h"
#include "model/pod.h"
#include "model/pod_group.h"
#include "model/resource_claim.h"
#include "model/source.h"
#include "model/spark_job.h"
#include "model/storage.h"
#include "model/writes.h"

// Everything that the engine is ever told. Facts about objects are idempotent: hearing one twice changes nothing.
namespace alicorn {

struct TimeIs {
  Instant now;
};

struct ConfigurationChanged {
  std::shared_ptr<const Configuration> configuration;
};

// Another scheduler is at work. The engine admits applications and counts their usage, but it writes nothing, and
// concludes nothing that it could not take back. Only for an engine that has decided nothing yet.
struct StandingBy {};

// The other scheduler has stopped. Its last writes may not have been seen, so every source must be listed again.
struct TakingOver {};

// A full list begins, or begins again. Nothing is placed until it is Synced, but placing does not need Spark jobs,
// only preemption needs priority classes and disruption budgets, and only a group's members need groups and Jobs. A
// source that is not available is Synced as empty.
struct ListStarted {
  Source source;
};

// The list is complete: what has not been seen since it started is gone. Every source starts out not synced.
struct Synced {
  Source source;
};

struct NamespaceSeen {
  std::shared_ptr<const NamespaceSpec> spec;
};

struct NamespaceGone {
  std::string name;
};

struct NodeSeen {
  std::shared_ptr<const NodeSpec> spec;
};

struct NodeGone {
  std::string name;
};

struct PodSeen {
  PodSpecPtr spec;
};

// Deleted, Succeeded or Failed.
struct PodGone {
  std::string uid;
  Ending ending;
};
// In place of PodGone for a member of a pod group, whose success counts towards the minimum. PodGone follows once the
// pod is deleted.
struct MemberSucceeded {
  std::string uid;
  std::shared_ptr<const PodGroupKey> group;
};

struct PodGroupSeen {
  std::shared_ptr<const PodGroupSpec> spec;
};
struct PodGroupGone {
  PodGroupKey key;
};

struct JobSeen {
  std::shared_ptr<const JobSpec> spec;
};
// Also for a Job that is of no interest.
struct JobGone {
  std::string namespace_name;
  std::string name;
};

struct StorageSeen {
  StorageObject object;
};

struct StorageGone {
  Source source;
  std::string key;
};

struct DeviceObjectSeen {
  DeviceObject object;
};

struct DeviceObjectGone {
  Source source;
  std::string key;
};

struct SparkJobSeen {
  std::shared_ptr<const SparkJobSpec> spec;
};

struct SparkJobGone {
  std::string namespace_name;
  std::string name;
};

struct PriorityClassSeen {
  std::shared_ptr<const PriorityClassSpec> spec;
};

struct PriorityClassGone {
  std::string name;
};

struct DisruptionBudgetSeen {
  std::shared_ptr<const DisruptionBudgetSpec> spec;
};

struct DisruptionBudgetGone {
  std::string namespace_name;
  std::string name;
};

struct Forecast;
struct History;
struct WaitingPlans;

// What an earlier engine had learnt. Where this one knows something more recent, that stays.
struct HistoryLoaded {
  std::shared_ptr<const History> history;
};

// Only in the snapshot of an engine, so that another goes on as that one would have. It waits for the lists.
struct PlansHandedOver {
  std::shared_ptr<const WaitingPlans> plans;
};

// For explanations, views and events. No decision depends on it.
struct ForecastMade {
  std::shared_ptr<const Forecast> forecast;
};

// Every LookUpGroups must be answered by exactly one of these, within a time-out.
struct GroupsLookedUp {
  std::string user;
  std::expected<std::vector<std::string>, std::string> groups;  // Or why the lookup failed.
};

// Every effect with a WriteId must be answered by exactly one of these.
struct WriteEnded {
  WriteId id;
  WriteOutcome outcome = WriteOutcome::Landed;
  Duration retry_after{};  // What the server asked for, if it did.
  std::string detail;      // The server's words, or the transport's.
};

using Fact =
    std::variant<TimeIs, ConfigurationChanged, StandingBy, TakingOver, ListStarted, Synced, NamespaceSeen,
                 NamespaceGone, NodeSeen, NodeGone, PodSeen, PodGone, MemberSucceeded, PodGroupSeen, PodGroupGone,
                 JobSeen, JobGone, StorageSeen, StorageGone, DeviceObjectSeen, DeviceObjectGone, SparkJobSeen,
                 SparkJobGone, PriorityClassSeen, PriorityClassGone, DisruptionBudgetSeen, DisruptionBudgetGone,
                 HistoryLoaded, PlansHandedOver, ForecastMade, GroupsLookedUp, WriteEnded>;

}  // namespace alicorn
