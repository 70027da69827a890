#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/effects.h"
#include "model/expected_end.h"
#include "model/explanation.h"
#include "model/facts.h"
#include "model/history.h"
#include "model/probe.h"
#include "model/report.h"
#include "model/snapshot.h"
#include "model/usage_change.h"
#include "model/view.h"

namespace alicorn {

// Whether waiting pods get the conditions and events that say why. No decision depends on them, and they take a walk
// over all such pods in every second with a change: too much where months pass in seconds.
enum class WaitStatuses : std::uint8_t { Posted, Omitted };

// The scheduler as a function: the same facts in the same batches give the same effects.
class Engine {
 public:
  static constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();
  // About 30 ms of work.
  static constexpr std::size_t kAdmissionsPerStep = 4096;

  // The probe, if any, must outlive it. If more pods arrive at once than `admissions_per_step`, the engine asks to be
  // woken until it has admitted them all, and only then decides. That bounds a step's time, and the size of what it
  // reports.
  explicit Engine(Probe* probe = nullptr, WaitStatuses statuses = WaitStatuses::Posted,
                  std::size_t admissions_per_step = kUnlimited);
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  // Takes in a batch of facts, which should start with the time. It places nothing.
  void observe(std::span<const Fact> facts);
  // Returns all effects since it was last called. A long pass yields, by asking to be woken at once.
  Effects decide();

  Effects step(std::span<const Fact> facts) {
    observe(facts);
    return decide();
  }

  // What happened in the latest step. The next one drops it, if it was not taken.
  Report take_report();

  // The pods that have begun or stopped to hold room since the last call. Nothing is kept before the first call.
  UsageChanges take_usage();
  // The beginnings of all pods that hold room now, in no order.
  std::vector<UsageChange> running_usage() const;

  // Whether it has listed the cluster, and admitted what it found. A view says so too, but costs more.
  bool is_synced() const;
  ClusterView view(ViewScope scope) const;

  // The objects that it knows, for another engine to take in. It copies only pointers. If its pods and nodes alone
  // are more than `most_objects`, it only counts those.
  Snapshot snapshot(std::size_t most_objects = kUnlimited) const;

  // A count that grows whenever a forecast may have become outdated. Unset while none is needed.
  std::optional<std::uint64_t> changes_while_pods_wait() const;

  // From the refusal that the pass remembers. Unset for a name that the engine does not know. Either costs about as
  // much as a full view at worst.
  std::optional<PodExplanation> explain_pod(const std::string& namespace_name, const std::string& name) const;
  std::optional<ApplicationExplanation> explain_application(const std::string& id) const;

  // What is worth keeping across a restart. The fact HistoryLoaded brings it back.
  History history() const;
  // When a pod that has a node should end: by its limit, or else by a guess. Unset if there is no telling.
  std::optional<ExpectedEnd> expected_end(const std::string& pod_uid) const;

  // Its own measure of the effort so far, which is the same on every machine: visits to nodes, pods and classes.
  std::uint64_t work_done() const;

  // Recounts every total and index from scratch, slowly. Returns a line for each one that is wrong.
  std::vector<std::string> audit() const;

  // Drops every remembered refusal. At rest, the next step must still decide nothing.
  void forget_refusals();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace alicorn
