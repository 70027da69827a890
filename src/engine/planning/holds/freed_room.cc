#include "engine/planning/holds/freed_room.h"

#include <algorithm>
#include <optional>
#include <queue>
#include <utility>

#include "engine/planning/holds/closest_nodes.h"
#include "engine/planning/holds/drained.h"

namespace alicorn::engine {
namespace {

// The members of one group, those that lack most on their nodes first. It follows the trial as members move.
class MembersByShortfall {
 public:
  // Of a large gang it takes a sample, from the member at `start` on.
  MembersByShortfall(const Unit& gang, const PodSet& group, const Trial& trial, std::size_t start)
      : gang_(gang), pods_(gang.hold()->pods), trial_(trial) {
    for (std::size_t step = 0; step < pods_.size() && heap_.size() < kSample; ++step) {
      const std::size_t i = (start + step) % pods_.size();
      if (pods_[i]->pod_set == &group) offer(i);
    }
  }

  // Null if every member that is left of the sample has its room.
  Pod* take() {
    while (!heap_.empty()) {
      const auto [shortfall, i] = heap_.top();
      heap_.pop();
      if (shortfall == shortfall_of(*pods_[i])) return pods_[i];
      offer(i);
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kSample = 128;

  void offer(std::size_t i) {
    if (const double shortfall = shortfall_of(*pods_[i]); shortfall > 0) heap_.emplace(shortfall, i);
  }

  // The trial has the member's own room taken out already.
  double shortfall_of(const Pod& member) const {
    return shortfall_with(member, gang_, [&](const ResourceName& resource) {
      return trial_.room(*member.nominated_node, resource, Room::Soon) + (*member.size)[resource];
    });
  }

  const Unit& gang_;
  const std::vector<Pod*>& pods_;
  const Trial& trial_;
  std::priority_queue<std::pair<double, std::size_t>> heap_;  // With the member's place in the hold.
};

}  // namespace

std::vector<Placement> moves_to_freed_room(const Unit& gang, NodeIndex& index) {
  std::vector<Placement> moves;
  if (gang.has_topology() || minds_other_pods(gang, index)) return moves;
  const auto is_own = [&](const HoldOnNode& hold) { return hold.nomination == gang.hold(); };
  Trial trial;
  trial.ignore_planned_starts();  // Or what the gang leaves to others would look like room for more members.
  for (const PodSet* group : gang.pod_sets()) {
    NodeSearch search(index, group->shape(), trial, Room::Free);
    std::optional<MembersByShortfall> members;
    for (Node* node : index.gains().since(gang.memory().gains_seen)) {
      while (std::ranges::all_of(node->holds, is_own) && search.accepts(*node)) {
        if (!members) members.emplace(gang, *group, trial, index.gains().count());
        Pod* member = members->take();
        if (member == nullptr) break;
        trial.take_back({.pod = member, .node = member->nominated_node});
        trial.add(moves.emplace_back(member, node));
      }
    }
  }
  return moves;
}

}  // namespace alicorn::engine
