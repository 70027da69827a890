#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <vector>

#include "constraints/devices/device_rule.h"
#include "constraints/node_filters.h"
#include "constraints/peers/host_ports.h"
#include "constraints/peers/pod_label_index.h"
#include "constraints/preferences/placed_terms.h"
#include "constraints/preferences/scores.h"
#include "constraints/rule.h"
#include "constraints/volumes/attach_limits.h"
#include "constraints/volumes/storage.h"
#include "constraints/volumes/storage_changes.h"
#include "constraints/volumes/volume_restrictions.h"

namespace alicorn::constraints {

// Every hard constraint but resources, made ready to ask about one pod and any node.
class PodChecks {
 public:
  // Stands for all that the checks read beyond the node that they are asked about. While it stays the same, a node that
  // refused the pod will refuse it again, unless that node itself has changed or lost a pod.
  struct Context {
    std::uint64_t peers = 0;
    PodLabelIndex::RepellingVersion repelling;
    std::uint64_t storage = 0;
    bool is_claim_in_use = false;
    std::uint64_t devices = 0;
    std::uint64_t counters = 0;

    bool operator==(const Context&) const = default;
  };

  const FilterResult& filter() const { return *filter_; }
  // Whether the answer depends on nothing but the node's own properties.
  bool is_filter_alone() const { return checks_.empty(); }
  const Context& context() const { return context_; }

  std::optional<Reason> refusal(NodeId node) const {
    if (!filter_->admitted.contains(node)) return filter_->refusal(node);
    for (const NodeCheck& rule : checks_) {
      if (const std::optional<Reason> reason = rule(node)) return reason;
    }
    return std::nullopt;
  }

  // The same, by the rules that kube-scheduler checks before resources.
  std::optional<Reason> refusal_before_resources(NodeId node) const {
    if (!filter_->admitted.contains(node)) return filter_->refusal(node);
    return has_host_ports_ ? checks_.front()(node) : std::nullopt;
  }

  // Returns whether the rule has anything to say.
  bool add(NodeCheck rule);

 private:
  friend class Rules;

  const FilterResult* filter_ = nullptr;
  std::vector<NodeCheck> checks_;
  bool has_host_ports_ = false;
  Context context_;
};

// The rules and their indexes.
class Rules {
 public:
  explicit Rules(const Namespaces& namespaces)
      : pod_labels_(filters_, namespaces), restrictions_(filters_), attach_limits_(storage_, filters_) {}

  NodeFilters& filters() { return filters_; }
  PodLabelIndex& pod_labels() { return pod_labels_; }
  Storage& storage() { return storage_; }
  Devices& devices() { return devices_; }
  const Devices& devices() const { return devices_; }
  DeviceRule& device_rule() { return device_rule_; }
  std::size_t interned_count() const {
    return filters_.size() + pod_labels_.interned_count() + volumes_.size() + devices_.needs.size() +
           placed_terms_.interned_count();
  }

  // `before` is null for a new node, and `after` for one that has gone.
  void node_changed(NodeId node, const NodeSpec* before, const NodeSpec* after);
  // Without its devices, which depend on its claims.
  PodConstraints constraints_of(const PodSpec& pod);
  void apply(const Move& move);
  // Grows whenever any waiting pod's WatchedCounters::changes does.
  std::uint64_t arrivals() const { return pod_labels_.changes() + attach_limits_.arrivals(); }

  // Counts the changes to nodes, namespaces and devices, and the faults that claims get while their pods wait.
  std::uint64_t wide_changes() const {
    return pod_labels_.epoch() + devices_.version + storage_changes_.claim_faults();
  }
  NodeSet take_storage_gains() { return storage_changes_.take_gains(); }

  // The trial must outlive the results of these two.
  std::expected<PodChecks, ClaimFault> prepare(const Candidate& pod, const Trial& trial);
  PodScores scores(const Candidate& pod, const Trial& trial);
  // True only if the checks accept every node that the filter admits. It looks at no single node.
  bool close_no_node(const Candidate& pod);
  // For a node that the checks accept in that trial.
  std::vector<VolumeChoice> choose_volumes(const PodConstraints& pod, NodeId node, const Trial& trial) const;

 private:
  bool has_unbound_claims(const VolumeNeeds& needs) const;
  const TrialVolumes& volumes_promised_in(const Trial& trial) const;

  NodeFilters filters_;
  PodLabelIndex pod_labels_;
  PlacedTerms placed_terms_{pod_labels_};
  HostPorts host_ports_;
  Interner<VolumeNeeds> volumes_;
  Storage storage_;
  VolumeRestrictions restrictions_;
  AttachLimits attach_limits_;
  StorageChanges storage_changes_{storage_, restrictions_, filters_};
  Devices devices_{filters_};
  DeviceRule device_rule_{devices_, filters_};
};

}  // namespace alicorn::constraints
