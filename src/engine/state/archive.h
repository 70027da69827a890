#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/state/application.h"
#include "model/view.h"

namespace alicorn::engine {

GangRow gang_row(const Gang& gang);
PodGroupRow pod_group_row(const PodGroup& group);
// Unset while it has a real pod.
std::optional<Ending> ending_of(const Application& application);
// A Spark job's own verdict beats what its pods say.
Ending with_verdict(Ending ending, ApplicationState verdict);
// All of the row but its pods.
ApplicationRow row_of(const Application& application);

// Applications that have ended, kept for a while for people to look at. When it is full, the namespace that takes the
// most of it loses its oldest row.
class Archive {
 public:
  static constexpr Duration kMaxAge = std::chrono::hours(72);

  // A row with a key replaces the earlier one with that key, and can be found by it.
  std::shared_ptr<const ApplicationRow> add(ApplicationRow row, std::optional<NamespacedName> key);
  const ApplicationRow* find(const NamespacedName& key) const;
  bool has_id(const std::string& id) const { return ids_.contains(id); }

  void expire(Instant now);
  Instant next_expiry() const;

  std::vector<std::shared_ptr<const ApplicationRow>> rows() const;
  const std::map<ApplicationState, std::size_t>& counts() const { return counts_; }

 private:
  using Serial = std::uint64_t;
  struct Entry {
    std::shared_ptr<const ApplicationRow> row;
    std::optional<NamespacedName> key;
    std::size_t bytes = 0;
  };
  struct NamespaceRows {
    absl::btree_set<Serial> serials;
    std::size_t bytes = 0;
  };

  void erase(Serial serial);
  void set_bytes(const std::string& namespace_name, std::size_t bytes);

  absl::btree_map<Serial, Entry> entries_;
  absl::flat_hash_map<NamespacedName, Serial> by_key_;
  absl::flat_hash_map<std::string, std::size_t> ids_;  // With the number of rows that have each.
  absl::flat_hash_map<std::string, NamespaceRows> by_namespace_;
  absl::btree_set<std::pair<std::size_t, std::string>> namespaces_by_bytes_;
  std::map<ApplicationState, std::size_t> counts_;
  std::size_t bytes_ = 0;
  Serial added_ = 0;
};

}  // namespace alicorn::engine
