#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace alicorn::engine {

// Every event after which a refused class is looked at again. The passing of time is the only other reason.
enum class Requeue : std::uint8_t {
  // These are frequent and free no room, so they reach only the classes whose Wait asks for them.
  PeerArrived,   // A pod that affinity, spread or an attach limit counts.
  PodPlaced,     // Or nominated. It may take another queue over its guarantee.
  OrderChanged,  // Any change to a pod may change who is ahead, and which holds give way.

  // These reach every refused class.
  PodLeftNode,  // Or changed while it was there.
  PodBoundByOthers,
  NominationEnded,
  HoldMoved,
  HoldStalled,

  NodeChanged,
  ConfigurationChanged,
  NamespaceChanged,
  StorageChanged,
  DevicesChanged,
  BudgetsListed,
  ApplicationEnded,
  GangChanged,
  FailedStartsForgotten,
  HistoryLoaded,
};

// How many of the events reach only the classes that ask for them.
constexpr std::size_t kOptInRequeues = std::to_underlying(Requeue::OrderChanged) + 1;

// Counts the events, so that a reader can tell whether any has happened since it last looked.
class RequeueCounts {
 public:
  void add(Requeue event) {
    ++(std::to_underlying(event) < kOptInRequeues ? opt_in_.at(std::to_underlying(event)) : general_);
  }
  std::uint64_t of(Requeue opt_in) const { return opt_in_.at(std::to_underlying(opt_in)); }
  std::uint64_t general() const { return general_; }

 private:
  std::array<std::uint64_t, kOptInRequeues> opt_in_{};
  std::uint64_t general_ = 0;
};

}  // namespace alicorn::engine
