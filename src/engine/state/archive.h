#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/state/application.h"
#include "model/view.h"

namespace alicorn::engine {

GangRow gang_row(const Gang& gang);
// All of the row but its pods.
ApplicationRow row_of(const Application& application);

// Applications that have ended, kept for a while for people to look at.
class Archive {
 public:
  static constexpr std::size_t kMaxRows = 10'000;
  static constexpr Duration kMaxAge = std::chrono::hours(72);

  // A row with a key replaces the earlier one with that key, and can be found by it.
  std::shared_ptr<const ApplicationRow> add(ApplicationRow row, std::optional<NamespacedName> key);
  const ApplicationRow* find(const NamespacedName& key) const;
  void expire(Instant now);
  Instant next_expiry() const;

  std::vector<std::shared_ptr<const ApplicationRow>> rows() const;
  const std::map<ApplicationState, std::size_t>& counts() const { return counts_; }

 private:
  struct Entry {
    std::shared_ptr<const ApplicationRow> row;
    std::optional<NamespacedName> key;
  };
  void erase(std::list<Entry>::iterator entry);

  std::list<Entry> entries_;  // Oldest first.
  absl::flat_hash_map<NamespacedName, std::list<Entry>::iterator> by_key_;
  std::map<ApplicationState, std::size_t> counts_;
};

}  // namespace alicorn::engine
