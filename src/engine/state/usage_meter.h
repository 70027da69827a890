#pragma once

#include <absl/container/btree_set.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/pod_before.h"
#include "model/usage_change.h"
#include "model/view.h"

namespace alicorn::engine {

// The reading at a time is offset + rate * time, in milliseconds, so running pods count without being visited.
struct UsageIntegral {
  Resources rate;
  Resources offset;
  // The last readings of integrals that have been forgotten: of the same queue and user, and of the queue's other
  // users.
  Resources inherited;
  Resources inherited_from_others;
  Instant since = kNever;
  Instant idle_since;
};

// Adds up what pods hold over time, for each queue, user and namespace and for each application.
class UsageMeter {
 public:
  // Of the integrals that have no pods, those that have been idle longest are forgotten.
  static constexpr std::size_t kMostIdle = 10'000;

  // After each change to a pod.
  void pod_changed(Pod& pod, const PodBefore& before, Instant now, const std::string& instance_type_label);
  std::vector<MeterRow> rows(Instant now) const;

  // Changes are kept only from the first call on, since a simulation never takes them.
  std::vector<UsageChange> take_changes();
  // Adds the change with which a pod began to hold the room that it has, if any.
  static void add_beginning(const Pod& pod, std::vector<UsageChange>& changes);

 private:
  struct Key {
    std::string queue;
    std::string user;
    std::string namespace_name;

    explicit Key(const Application& application);
    auto operator<=>(const Key&) const = default;
  };

  UsageIntegral& integral_of(const Application& application);
  void add_rate(Application& application, const Resources& size, int sign, Instant at);
  void forget(const Key& key);

  std::map<Key, UsageIntegral> integrals_;
  absl::btree_set<std::pair<Instant, Key>> idle_;
  std::optional<std::vector<UsageChange>> changes_;
};

}  // namespace alicorn::engine
