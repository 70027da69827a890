#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>

#include "base/interned.h"
#include "base/resources.h"
#include "constraints/occupant.h"
#include "model/pod.h"

namespace alicorn::engine {

struct Application;
struct Lane;
struct Node;

using Size = Interned<Resources>;

// What an unplaced pod's status should tell its owner, and the autoscaler.
enum class Notice : std::uint8_t { None, NeedsNodes, OverQuota, ClaimMissing, Unsupported, Rejected, Failed };

// A pod that has not ended. Where it stands follows from two pointers:
//
//                     no node                             a node
//   no application    gated, not admitted yet, rejected   foreign, not admitted yet, or its node is not known
//   an application    pending                             an allocation
struct Pod {
  PodSpecPtr spec;
  Size size;
  constraints::Occupant occupant;
  Application* application = nullptr;
  Node* node = nullptr;
  Instant placed_at;
  bool assumed = false;  // On its node by our decision, which the API server has not confirmed.
  bool paused = false;   // Pending, but sitting out the back-off after a refused bind.
  Notice notice = Notice::None;
  std::shared_ptr<const std::string> rejection;
  Lane* lane = nullptr;  // Its place in the backlog.

  std::uint64_t serial = 0;     // In order of first sight.
  std::uint32_t last_list = 0;  // The latest full list that it has been seen in or since.
  std::uint32_t place_on_node = 0;
  std::uint32_t place_in_application = 0;
};

// The serial decides only between a deleted pod and its successor, until we hear of the deletion.
struct OldestFirst {
  bool operator()(const Pod* a, const Pod* b) const {
    return std::tie(a->spec->created, a->spec->namespace_name, a->spec->name, a->serial) <
           std::tie(b->spec->created, b->spec->namespace_name, b->spec->name, b->serial);
  }
};

}  // namespace alicorn::engine
