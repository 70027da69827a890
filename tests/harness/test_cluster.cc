#include "harness/test_cluster.h"

#include <absl/strings/str_split.h>

#include <utility>

#include "config/load_queue_file.h"
#include "harness/device_words.h"
#include "harness/laws/device_laws.h"
#include "harness/scenario_words.h"
#include "harness/streams.h"

namespace alicorn::test {

std::string TestCluster::configure(const std::string& queues_yaml) {
  const auto file = load_queue_file(queues_yaml);
  if (!file) return describe(file.error().front(), "queues.yaml");
  Configuration configuration{.queues = *file};
  configuration.settings = settings;
  configuration_ = std::make_shared<const Configuration>(std::move(configuration));
  unheard.emplace_back(ConfigurationChanged{configuration_});
  return "";
}

void TestCluster::put(NamespaceSpec space) {
  const auto spec = std::make_shared<const NamespaceSpec>(std::move(space));
  namespaces_[spec->name] = spec;
  unheard.emplace_back(NamespaceSeen{spec});
}

void TestCluster::put(NodeSpec node) {
  const auto spec = std::make_shared<const NodeSpec>(std::move(node));
  nodes_[spec->name] = spec;
  unheard.emplace_back(NodeSeen{spec});
}

void TestCluster::put(PriorityClassSpec priority_class) {
  const auto spec = std::make_shared<const PriorityClassSpec>(std::move(priority_class));
  unheard.push_back(other_objects_["class " + spec->name] = PriorityClassSeen{spec});
}

void TestCluster::put(DisruptionBudgetSpec budget) {
  const auto spec = std::make_shared<const DisruptionBudgetSpec>(std::move(budget));
  unheard.push_back(other_objects_["budget " + spec->namespace_name + "/" + spec->name] = DisruptionBudgetSeen{spec});
}

void TestCluster::put(PodGroupSpec group) {
  if (group.uid.empty()) group.uid = "group-" + std::to_string(++version_);
  const auto spec = std::make_shared<const PodGroupSpec>(std::move(group));
  groups_[spec->key.name] = spec;
  unheard.emplace_back(PodGroupSeen{spec});
}

void TestCluster::put(JobSpec job) {
  const auto spec = std::make_shared<const JobSpec>(std::move(job));
  unheard.push_back(other_objects_["job " + spec->name] = JobSeen{spec});
}

void TestCluster::remove_group(const std::string& name) {
  if (const auto group = groups_.extract(name)) unheard.emplace_back(PodGroupGone{group.mapped()->key});
}

void TestCluster::remove_job(const std::string& name) {
  const auto job = other_objects_.extract("job " + name);
  if (job) unheard.emplace_back(JobGone{std::get<JobSeen>(job.mapped()).spec->namespace_name, name});
}

WriteOutcome TestCluster::carry_out(const SetGroupPhase& write) {
  const auto found = groups_.find(write.group->key.name);
  if (found == groups_.end() || found->second->uid != write.group->uid) return WriteOutcome::Overtaken;
  PodGroupSpec group = *found->second;
  group.phase = write.phase;
  put(std::move(group));
  return WriteOutcome::Landed;
}

void TestCluster::succeed(const std::string& name) {
  const auto found = pods_.find(name);
  if (found == pods_.end() || !found->second->membership->pod_group || found->second->deleting) {
    remove_pod(name);
    return;
  }
  const PodSpecPtr pod = pods_.extract(found).mapped();
  unheard.emplace_back(
      succeeded_[name] = {.uid = pod->uid, .group = std::make_shared<const PodGroupKey>(group_key_of(*pod))});
}

void TestCluster::put(PodSpec pod) {
  if (pod.deleting && pod.deleted_at == Instant()) pod.deleted_at = now;
  pod.resource_version = std::to_string(++version_);
  if (pod.uid.empty()) {
    remove_pod(pod.name);
    pod.uid = "uid-" + pod.resource_version;
    pod.created = pod.bound_at = std::chrono::floor<std::chrono::seconds>(now);
    make_claims_of(pod);
  }
  const auto spec = std::make_shared<const PodSpec>(std::move(pod));
  pods_[spec->name] = spec;
  unheard.emplace_back(PodSeen{spec});
}

void TestCluster::make_claims_of(PodSpec& pod) {
  PodDevices devices{.claims = pod.devices->claims};
  if (const Amount* gpus = find_value(*pod.requests, "gpu"); gpus != nullptr && pod.ours)
    devices.extended = {{.container = "main", .resource = "gpu", .count = *gpus}};
  for (PodClaim& claim : devices.claims) {
    if (!claim.from_template) continue;
    claim.name = pod.name + "." + std::to_string(++version_);
    put_device(ResourceClaimSpec{.key = pod.namespace_name + "/" + claim.name,
                                 .owner_uid = pod.uid,
                                 .requests = device_requests_of(claim.entry)});
  }
  pod.devices = std::move(devices);
}

void TestCluster::tidy_claims(const std::string& label) {
  const auto claims = devices_.all<ResourceClaimSpec>();
  if (claims.empty()) return;
  absl::flat_hash_set<std::string_view> pod_uids;
  for (const auto& [name, pod] : pods_) pod_uids.insert(pod->uid);
  for (const auto& claim : claims) {
    if (label.empty() || label_of_claim(claim->key) == label) devices_.tidy(claim->key, pod_uids, unheard);
  }
}

WriteOutcome TestCluster::carry_out(const SetClaimStatus& write) {
  const WriteOutcome outcome = devices_.carry_out(write, unheard);
  if (outcome == WriteOutcome::Landed) expect_lawful_claim(write, *this);
  return outcome;
}

WriteOutcome TestCluster::carry_out(const NameExtendedClaim& write) {
  if (!is_current(*write.pod)) return WriteOutcome::Overtaken;
  PodSpec pod = *pods_.at(write.pod->name);
  pod.devices.edit().extended_claim = write.claim;
  put(std::move(pod));
  return WriteOutcome::Landed;
}

void TestCluster::remove_node(const std::string& name) {
  nodes_.erase(name);
  unheard.emplace_back(NodeGone{name});
}

void TestCluster::remove_pod(const std::string& name) {
  if (const auto pod = pods_.extract(name)) unheard.emplace_back(PodGone{pod.mapped()->uid});
  if (const auto pod = succeeded_.extract(name)) unheard.emplace_back(PodGone{pod.mapped().uid});
}

void TestCluster::remove_storage(Source source, const std::string& key) {
  storage_.remove(source, key);
  unheard.emplace_back(StorageGone{.source = source, .key = key});
}

bool TestCluster::serve_claim(const std::string& key) {
  const auto* found = storage_.find<ClaimSpec>(key);
  if (found == nullptr || found->bound) return false;
  ClaimSpec claim = *found;
  for (const VolumeSpec* volume : storage_.all<VolumeSpec>()) {
    if (volume->claim == key && (volume->claim_uid.empty() || volume->claim_uid == claim.uid))
      claim.volume = volume->key;
  }
  if (claim.volume.empty() && claim.selected_node.empty()) return false;
  if (claim.volume.empty()) {
    claim.volume = "made" + std::to_string(++version_);
    const NodeSelectorTerm there = {.fields = {{.key = "metadata.name", .values = {claim.selected_node}}}};
    put_storage(VolumeSpec{.key = claim.volume,
                           .offered = claim.wanted,
                           .node_affinity = std::vector{there},
                           .csi = CsiVolume{.driver = "csi", .handle = claim.volume},
                           .claim = key,
                           .claim_uid = claim.uid});
  }
  claim.bound = true;
  put_storage(std::move(claim));
  return true;
}

WriteOutcome TestCluster::carry_out(const ReserveVolume& write) {
  if (storage_.find<VolumeSpec>(write.volume->key) != write.volume.get()) return WriteOutcome::Overtaken;
  VolumeSpec volume = *write.volume;
  volume.claim = write.claim->key;
  volume.claim_uid = write.claim->uid;
  put_storage(std::move(volume));
  return WriteOutcome::Landed;
}

WriteOutcome TestCluster::carry_out(const SelectNode& write) {
  if (storage_.find<ClaimSpec>(write.claim->key) != write.claim.get()) return WriteOutcome::Overtaken;
  ClaimSpec claim = *write.claim;
  claim.selected_node = write.node;
  put_storage(std::move(claim));
  return WriteOutcome::Landed;
}

WriteOutcome TestCluster::carry_out(const Bind& bind) {
  const auto found = pods_.find(bind.pod->name);
  if (found == pods_.end()) return WriteOutcome::Overtaken;
  PodSpec pod = *found->second;
  if (pod.uid != bind.pod->uid || pod.deleting || !pod.node_name.empty()) return WriteOutcome::Overtaken;
  pod.node_name = bind.node;
  pod.bound_at = now;
  pod.membership.edit().took_over = bind.took_over;
  pod.membership.edit().borrowed_until = bind.borrowed_until;
  pod.waiting = {};
  put(std::move(pod));
  return WriteOutcome::Landed;
}

WriteOutcome TestCluster::carry_out(const CreatePlaceholder& write) {
  if (pods_.contains(write.name)) return WriteOutcome::Overtaken;
  const TaskGroupSpec& group = write.gang->groups.at(write.group);
  PodSpec pod{.namespace_name = write.owner->namespace_name,
              .name = write.name,
              .membership = Membership{.application_id = write.owner->membership->application_id,
                                       .shares_generated_id = write.owner->membership->shares_generated_id,
                                       .queue = write.declared_by->membership->queue,
                                       .task_group = group.name,
                                       .gang = write.gang,
                                       .placeholder = true,
                                       .placeholder_owner = write.owner->uid},
              .requests = group.size,
              .priority = write.owner->priority,
              .grace_period = {}};
  edit(pod, absl::StrSplit(group.placement, '+', absl::SkipEmpty()));
  put(std::move(pod));
  return WriteOutcome::Landed;
}

WriteOutcome TestCluster::carry_out(const MarkVictim& write) {
  if (!exists(*write.pod)) return WriteOutcome::Overtaken;
  marked_.insert(write.pod->uid);
  return WriteOutcome::Landed;
}

WriteOutcome TestCluster::carry_out(const DeletePod& write) {
  if (!exists(*write.pod)) return WriteOutcome::Overtaken;
  PodSpec pod = *pods_.at(write.pod->name);
  pod.deleting = true;
  if (pod.node_name.empty()) {
    remove_pod(pod.name);
  } else {
    put(std::move(pod));
  }
  return WriteOutcome::Landed;
}

bool TestCluster::exists(const PodSpec& pod) const {
  return pods_.contains(pod.name) && pods_.at(pod.name)->uid == pod.uid;
}

WriteOutcome TestCluster::carry_out(const SetWaitingCondition& write) {
  if (!is_current(*write.pod)) return WriteOutcome::Overtaken;
  PodSpec pod = *pods_.at(write.pod->name);
  pod.waiting = write.condition;
  put(std::move(pod));
  return WriteOutcome::Landed;
}

WriteOutcome TestCluster::carry_out(const FailPod& write) {
  if (!is_current(*write.pod)) return WriteOutcome::Overtaken;
  remove_pod(write.pod->name);
  return WriteOutcome::Landed;
}

bool TestCluster::is_current(const PodSpec& pod) const {
  const auto found = pods_.find(pod.name);
  return found != pods_.end() && found->second->resource_version == pod.resource_version;
}

void TestCluster::relist(Source source) {
  std::erase_if(unheard, [&](const Fact& fact) { return stream_of(fact) == stream_of(source); });
  unheard.emplace_back(ListStarted{source});
  list_objects(source);
  unheard.emplace_back(Synced{source});
}

void TestCluster::relist() {
  std::erase_if(unheard, [](const Fact& fact) { return std::holds_alternative<ConfigurationChanged>(fact); });
  unheard.emplace_back(ConfigurationChanged{configuration_});
  // Pods come first, as they may in life: before their nodes and namespaces.
  for (const Source source : {Source::Pods, Source::Nodes, Source::Namespaces}) relist(source);
  for (const Source source : kSources) {
    if (source > Source::SparkJobs) relist(source);
  }
}

void TestCluster::list_objects(Source source) {
  if (source == Source::Pods) {
    for (const auto& [name, spec] : pods_) unheard.emplace_back(PodSeen{spec});
    for (const auto& [name, success] : succeeded_) unheard.emplace_back(success);
  } else if (source == Source::Nodes) {
    for (const auto& [name, spec] : nodes_) unheard.emplace_back(NodeSeen{spec});
  } else if (source == Source::Namespaces) {
    for (const auto& [name, spec] : namespaces_) unheard.emplace_back(NamespaceSeen{spec});
  }
  for (const auto& [name, group] : groups_) {
    if (stream_of(PodGroupSeen{group}) == stream_of(source)) unheard.emplace_back(PodGroupSeen{group});
  }
  for (const auto& [key, object] : storage_.entries()) {
    if (key.first == source) unheard.emplace_back(StorageSeen{object});
  }
  for (const auto& [key, object] : devices_.entries()) {
    if (key.first == source) unheard.emplace_back(DeviceObjectSeen{object});
  }
  for (const auto& [key, fact] : other_objects_) {
    if (stream_of(fact) == stream_of(source)) unheard.push_back(fact);
  }
}

}  // namespace alicorn::test
