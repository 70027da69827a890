#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/overloaded.h"
#include "harness/storage_objects.h"
#include "harness/test_devices.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::test {

// The objects that the engine is told about, and the facts that it has yet to hear.
class TestCluster {
 public:
  Instant now = Instant(std::chrono::seconds(1'800'000'000));
  std::deque<Fact> unheard;
  std::set<std::string> bound_in_time;  // The UIDs of the pods whose binds landed before a server would have given up.
  Settings settings = {.own_namespace = "default"};  // They apply with the next queue file.

  // Returns the problems of a file that is not valid, which then changes nothing.
  std::string configure(const std::string& queues_yaml);
  void put(NamespaceSpec space);
  void put(NodeSpec node);
  void put(PriorityClassSpec priority_class);
  void put(DisruptionBudgetSpec budget);
  void put(PodGroupSpec group);
  void put(JobSpec job);
  // A pod without a UID is a new one.
  void put(PodSpec pod);
  template <typename Spec>
  void put_storage(Spec spec) {
    if constexpr (requires { spec.resource_version; }) spec.resource_version = std::to_string(++version_);
    const StorageObject object = std::make_shared<const Spec>(std::move(spec));
    storage_.put(object);
    unheard.emplace_back(StorageSeen{object});
  }
  void remove_storage(Source source, const std::string& key);
  // What the volume controller and the provisioners do: binds a claim to the volume reserved for it, or to a new one
  // on its selected node. Returns whether there was anything to do.
  bool serve_claim(const std::string& key);
  void put_device(auto spec) { devices_.put(std::move(spec), unheard); }
  void remove_device(Source source, const std::string& key) { devices_.remove(source, key, unheard); }
  // What the controller manager does for the ResourceClaims with that label, or with none for all.
  void tidy_claims(const std::string& label = "");
  void remove_node(const std::string& name);
  void remove_pod(const std::string& name);
  // A member of a pod group stays as a succeeded pod, until it is removed.
  void succeed(const std::string& name);
  void remove_group(const std::string& name);
  void remove_job(const std::string& name);

  // Carries a write out, under the preconditions that the effect promises.
  WriteOutcome carry_out(const Bind& bind);
  // A task group's placement holds scenario words for its placeholders, joined by "+".
  WriteOutcome carry_out(const CreatePlaceholder& write);
  WriteOutcome carry_out(const MarkVictim& write);
  // A bound pod stays, terminating, until it is removed.
  WriteOutcome carry_out(const DeletePod& write);
  WriteOutcome carry_out(const SetWaitingCondition& write);
  WriteOutcome carry_out(const FailPod& write);
  WriteOutcome carry_out(const ReserveVolume& write);
  WriteOutcome carry_out(const SelectNode& write);
  WriteOutcome carry_out(const SetGroupPhase& write);
  WriteOutcome carry_out(const NameExtendedClaim& write);
  WriteOutcome carry_out(const SetClaimStatus& write);
  WriteOutcome carry_out(const OneOf<ProtectClaim, CreateExtendedClaim, DeleteExtendedClaim> auto& write) {
    return devices_.carry_out(write, unheard);
  }

  // Drops the unheard facts about that source's objects, and lists them afresh.
  void relist(Source source);
  void relist();

  const std::map<std::string, std::shared_ptr<const NamespaceSpec>>& namespaces() const { return namespaces_; }
  const std::map<std::string, std::shared_ptr<const NodeSpec>>& nodes() const { return nodes_; }
  const std::map<std::string, PodSpecPtr>& pods() const { return pods_; }
  const std::map<std::string, std::shared_ptr<const PodGroupSpec>>& groups() const { return groups_; }
  const std::map<std::string, MemberSucceeded>& succeeded() const { return succeeded_; }
  bool is_marked(const PodSpec& pod) const { return marked_.contains(pod.uid); }
  const StorageObjects& storage() const { return storage_; }
  const TestDevices& devices() const { return devices_; }

 private:
  void make_claims_of(PodSpec& pod);
  bool exists(const PodSpec& pod) const;
  bool is_current(const PodSpec& pod) const;
  void list_objects(Source source);

  std::shared_ptr<const Configuration> configuration_;
  std::map<std::string, std::shared_ptr<const NamespaceSpec>> namespaces_;
  std::map<std::string, std::shared_ptr<const NodeSpec>> nodes_;
  std::map<std::string, PodSpecPtr> pods_;
  std::set<std::string> marked_;
  std::map<std::string, std::shared_ptr<const PodGroupSpec>> groups_;
  std::map<std::string, MemberSucceeded> succeeded_;  // By the pod's name.
  std::map<std::string, Fact> other_objects_;
  StorageObjects storage_;
  TestDevices devices_;
  int version_ = 0;
};

}  // namespace alicorn::test
