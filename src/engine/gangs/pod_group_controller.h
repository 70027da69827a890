#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "engine/commit/evictor.h"
#include "engine/gangs/group_phase_writer.h"
#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {

// Why the members of a group that has no object wait.
std::string why_undeclared(const PodGroupKey& key);

// Says which members of each pod group are placed together, keeps room for those to come, and releases a gang that
// cannot be made whole. Like a GangController it looks only at the group as it is.
class PodGroupController {
 public:
  PodGroupController(State& state, NodeIndex& index, Evictor& evictor, GroupPhaseWriter& phases, Effects& out)
      : state_(state), index_(index), evictor_(evictor), phases_(phases), out_(out) {}

  // Call after any change to the objects that describe the group.
  void objects_changed(const PodGroupKey& key);
  // No unit may be decided while a review is due.
  void review_due();

 private:
  void review(Application& application);
  void follow_declaration(Application& application);
  // Each returns when to review the group again.
  Instant choose_minimum(Application& application, const GroupProgress& progress);
  Instant release_if_broken(Application& application);
  Instant keep_room(Application& application);
  void release(Application& application, const std::string& why);

  State& state_;
  NodeIndex& index_;
  Evictor& evictor_;
  GroupPhaseWriter& phases_;
  Effects& out_;
  std::set<PodGroupKey> chosen_by_nodes_;  // Groups whose minimum is chosen anew when the nodes change.
  std::uint64_t nodes_as_of_ = 0;
};

}  // namespace alicorn::engine
