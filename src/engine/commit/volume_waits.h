#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "engine/commit/pod_reviews.h"
#include "engine/commit/write_log.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Takes the unbound claims of a placed pod to Bound: it asks for each volume, and waits for the controllers. Every
// step is worked out from the objects as they are now, so no order of events, and no missed one, can confuse it.
class VolumeWaits {
 public:
  static constexpr std::size_t kWindow = 128;

  struct Ended {
    Pod* pod;
    std::optional<std::string> failure;
  };

  VolumeWaits(State& state, WriteIds& ids, Effects& out) : state_(state), log_(ids, kWindow), out_(out) {}

  void start(Pod& pod, std::vector<VolumeChoice> choices);
  void forget(Pod& pod);
  bool has(const Pod& pod) const { return waits_.contains(&pod); }
  std::vector<VolumeChoice> choices_of(const Pod& pod) const;

  // Call while the storage has the object.
  void object_changes(Source source, const std::string& key);
  void all_changed();
  bool awaits(WriteId id) const { return log_.awaits(id); }
  void write_ended(const WriteEnded& fact);

  // Sends the writes that are due, and returns the waits that are over. The caller must forget those pods.
  std::vector<Ended> advance();
  Instant next_deadline() const;

 private:
  struct Step {
    std::string claim_uid;
    std::string asked_at_version;  // Of the object, when our write was sent.
    bool landed = false;
    bool shown = false;  // The object has been seen with what we asked for.
  };
  struct Wait {
    std::vector<VolumeChoice> choices;
    std::vector<Step> steps;  // One for each choice.
    std::size_t writing = 0;
    Instant deadline;
    std::optional<std::string> failure;
  };
  enum class Progress : std::uint8_t { Bound, Waiting, NeedsWrite };
  using Outcome = std::expected<Progress, std::string>;

  Outcome progress_of(const VolumeChoice& choice, Step& step, const Node& node) const;
  Outcome review(Wait& wait, const Pod& pod) const;
  void write(Pod& pod, Wait& wait);
  void claim_changes(const std::string& key);

  State& state_;
  WriteLog log_;
  Effects& out_;
  absl::flat_hash_map<const Pod*, Wait> waits_;
  absl::flat_hash_map<std::string, std::vector<Pod*>> by_claim_;
  PodReviews reviews_;
};

}  // namespace alicorn::engine
