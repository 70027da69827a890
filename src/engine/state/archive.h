#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/state/application.h"
#include "model/view.h"

namespace alicorn::engine {

// All of the row but its pods.
ApplicationRow row_of(const Application& application);

// Applications that have ended, kept for a while for people to look at.
class Archive {
 public:
  static constexpr std::size_t kMaxRows = 10'000;
  static constexpr Duration kMaxAge = std::chrono::hours(72);
  enum class Keep : std::uint8_t { EveryRun, LatestOfEachId };

  explicit Archive(Keep keep) : keep_(keep) {}

  void add(ApplicationRow row);
  void expire(Instant now);
  Instant next_expiry() const;

  std::vector<std::shared_ptr<const ApplicationRow>> rows() const { return {rows_.begin(), rows_.end()}; }
  const std::map<ApplicationState, std::size_t>& counts() const { return counts_; }

 private:
  using Rows = std::list<std::shared_ptr<const ApplicationRow>>;
  void erase(Rows::iterator row);

  Keep keep_;
  Rows rows_;  // Oldest first.
  absl::flat_hash_map<std::string, Rows::iterator> latest_;
  std::map<ApplicationState, std::size_t> counts_;
};

}  // namespace alicorn::engine
