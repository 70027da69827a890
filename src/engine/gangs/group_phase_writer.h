#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/fair_queue.h"
#include "engine/commit/write_log.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Keeps status.phase of Volcano's PodGroups up to date, if we serve that scheduler's name. Some operators create no pod
// while it is empty or Pending. What to write is decided only when it can be sent.
class GroupPhaseWriter {
 public:
  static constexpr std::size_t kWindow = 32;

  GroupPhaseWriter(State& state, WriteIds& ids, Effects& out) : state_(state), ids_(ids), out_(out) {}

  // After any change to the group.
  void review(const PodGroupKey& key);

  bool awaits(WriteId id) const { return in_flight_.contains(id); }
  void write_ended(const WriteEnded& fact);
  void send_due();
  Instant next_due() const { return later_.empty() ? kNever : later_.begin()->first; }

 private:
  // Unset if there is nothing to write.
  std::optional<std::string_view> phase_due(const PodGroupKey& key) const;

  State& state_;
  WriteIds& ids_;
  Effects& out_;
  // The groups that are in line, in flight or pausing, with their attempts so far.
  absl::flat_hash_map<PodGroupKey, int> attempts_;
  FairQueue<std::uint64_t, PodGroupKey> line_;
  absl::flat_hash_map<WriteId, PodGroupKey> in_flight_;
  absl::btree_set<std::pair<Instant, PodGroupKey>> later_;
  std::uint64_t lined_up_ = 0;
};

}  // namespace alicorn::engine
