#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "constraints/devices/device_classes.h"
#include "constraints/devices/device_room.h"

namespace alicorn::constraints {

// One device for one request.
struct DevicePick {
  std::size_t claim = 0;
  std::size_t alternative = 0;  // Its index in firstAvailable.
  const DeviceAlternative* request = nullptr;
  const Device* device = nullptr;
  DeviceLoad load;
};
using DevicePicks = std::vector<DevicePick>;

// Chooses devices on one node for some claims together, by depth-first search. It tries each set of devices once, and
// not its permutations. Alternatives go in their order, and devices that are partly used go before whole ones.
class Allocator {
 public:
  // After it has refused a solution, the search goes on with other alternatives, and not with other devices.
  using Accepts = std::function<bool(const DevicePicks&)>;

  Allocator(const DeviceClasses& classes, const NodeDevices& node, DeviceRoom room)
      : classes_(classes), node_(node), room_(std::move(room)) {}

  // Once only. Every class that the claims name must exist. A null claim is skipped.
  std::expected<DevicePicks, Reason> run(std::span<const Requests> claims, std::uint64_t most_steps,
                                         const Accepts& accepts = {});
  std::uint64_t steps() const { return steps_ + devices_seen_; }
  std::uint64_t steps_of_search() const { return steps_; }

 private:
  struct Offer {
    const Device* device;
    DeviceLoad load;
  };
  // A constraint, with the attribute of each device that it covers so far.
  struct Match {
    const DeviceConstraint* constraint;
    std::vector<const DeviceAttribute*> values;
  };
  struct Alternative {
    const DeviceAlternative* spec = nullptr;
    std::span<const Selector> selectors;
    std::vector<std::size_t> matches;
    std::vector<Offer> offers;
    std::size_t count = 0;               // More than the offers number, if it cannot be served.
    Reason refusal = Reason::NoDevices;  // Why, if it cannot.
  };
  struct Request {
    std::size_t claim = 0;
    absl::InlinedVector<Alternative, 1> alternatives;
  };

  void add_claim(std::size_t index, const Requests& claim);
  void find_offers(Alternative& alternative);
  std::optional<Reason> refusal_by_offers();
  bool serve(std::size_t request);
  bool pick(std::size_t request, std::size_t alternative, std::size_t from, std::size_t wanted);
  bool leaves_enough_after(std::size_t request);
  bool can_take(std::size_t claim, const Alternative& alternative, const Offer& offer);
  void take(DevicePick pick, const Alternative& alternative);
  void take_back(const Alternative& alternative);
  bool gives_up() const { return was_refused_ || steps_ > most_steps_; }

  const DeviceClasses& classes_;
  const NodeDevices& node_;
  DeviceRoom room_;
  const Accepts* accepts_ = nullptr;
  absl::InlinedVector<Request, 1> requests_;
  std::vector<Match> matches_;
  DevicePicks picks_;
  std::uint64_t devices_seen_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t most_steps_ = 0;
  bool has_backtracked_ = false;
  bool was_refused_ = false;  // The latest solution was, and no other alternative has been begun since.
};

// The picks for the claims from `first` up to `last`, as one claim's status holds them.
DeviceAllocation allocation_of(const DevicePicks& picks, std::size_t first, std::size_t last);

}  // namespace alicorn::constraints
