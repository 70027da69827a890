#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <cstddef>
#include <string>

#include "base/limits.h"
#include "model/pod.h"
#include "model/writes.h"

namespace alicorn::engine {

// How far decisions may run ahead of the API server: only a little, so that an urgent pod never waits behind many.
//
// A bind that has had no answer for a second leaves the window, and while a namespace has such a bind its others do
// not enter. So it holds up none of its neighbours.
class BindWindow {
 public:
  static constexpr std::size_t kSize = 3 * limits::kWritesInFlight;
  static constexpr Duration kPatience = std::chrono::seconds(1);

  bool has_room() const { return inside_ < kSize; }
  bool is_slow(const PodSpec& pod) const { return slow_namespaces_.contains(pod.namespace_name); }
  std::size_t slow_binds_in(const std::string& namespace_name) const;

  void sent(WriteId id, const PodSpecPtr& pod, Instant now);
  void answered(WriteId id);

  void advance_to(Instant now);
  // When a full window may next have room without any answer.
  Instant next_room() const { return has_room() ? kNever : recent_.begin()->second.sent + kPatience; }

 private:
  struct Flight {
    PodSpecPtr pod;
    Instant sent;
    bool inside = false;
  };

  absl::btree_map<WriteId, Flight> recent_;  // Oldest first, as ids grow.
  absl::flat_hash_map<WriteId, PodSpecPtr> slow_;
  absl::flat_hash_map<std::string, std::size_t> slow_namespaces_;  // With the number of their slow binds.
  std::size_t inside_ = 0;
};

}  // namespace alicorn::engine
