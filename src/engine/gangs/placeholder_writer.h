#pragma once

#include <absl/container/flat_hash_map.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "base/fair_queue.h"
#include "engine/commit/write_log.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Creates the placeholders that forming gangs lack. A failed attempt is repeated under a new name: if it landed after
// all, the gang has one too many, and releases it.
class PlaceholderWriter {
 public:
  static constexpr std::size_t kWindow = 64;

  PlaceholderWriter(State& state, WriteIds& ids, Effects& out) : state_(state), ids_(ids), out_(out) {}

  // Puts the gang in line if it lacks any. Returns when to call again, or nothing if no pod could own them.
  std::optional<Instant> top_up(Application& application);
  static void seen(const Pod& placeholder);
  // The placeholder was deleted so soon that it never joined its gang.
  void missed(Application& application, const PodSpec& placeholder);

  bool awaits(WriteId id) const { return in_flight_.contains(id); }
  void write_ended(const WriteEnded& fact);
  void send_due();

 private:
  // Gangs take turns of one window each, so a huge one delays no other.
  struct Order {
    std::uint64_t round = 0;
    std::int64_t lateness = 0;  // Minus the priority.
    Instant submitted;
    std::string application;

    auto operator<=>(const Order&) const = default;
  };
  struct Flight {
    std::string namespace_name;
    std::string application;
    std::string name;
  };

  const Pod* owner_of(Application& application);
  void put_in_line(const Application& application, const Pod& owner);
  TaskGroup* next_group(Application& application) const;
  void send(Application& application, TaskGroup& group, const Pod& owner);
  void failed(Application& application, const WriteEnded& fact);

  State& state_;
  WriteIds& ids_;
  Effects& out_;
  FairQueue<Order, std::string> line_;  // Of application IDs.
  absl::flat_hash_map<WriteId, Flight> in_flight_;
};

}  // namespace alicorn::engine
