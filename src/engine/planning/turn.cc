#include "engine/planning/turn.h"

#include <algorithm>
#include <utility>

namespace alicorn::engine {
namespace {

bool share_a_limit(const Application& a, const Application& b) {
  const auto limits_both = [&](const QuotaUsage& quota) {
    return std::ranges::any_of(
        quota.max, [&](const auto& limit) { return a.gang->total.find(limit.name) && b.gang->total.find(limit.name); });
  };
  for (const Queue& queue : PathToRoot(common_ancestor(*a.queue, *b.queue))) {
    if (queue.parent != nullptr && limits_both(queue)) return true;
  }
  return std::ranges::any_of(a.accounts, [&](const Account* account) {
    return limits_both(*account) && std::ranges::find(b.accounts, account) != b.accounts.end();
  });
}

constraints::NodeSet nodes_wanted_by(const Application& application, const Backlog& backlog, NodeIndex& index) {
  constraints::NodeSet nodes;
  for (const PodSet& pod_set : backlog.pod_sets_of(application)) {
    if (pod_set.pod_class->placeholder) nodes |= index.admitted(pod_set.pod_class->shape);
  }
  return nodes;
}

}  // namespace

const Application* partly_placed_rival(const Application& application, State& state, const Backlog& backlog,
                                       NodeIndex& index) {
  const auto& others = state.applications().partly_placed_gangs();
  const bool has_started = application.gang->is_partly_placed();
  if (others.size() == (has_started ? 1 : 0)) return nullptr;
  const constraints::NodeSet wanted = nodes_wanted_by(application, backlog, index);
  const auto competes = [&](const Application* other) {
    const Gang& gang = *other->gang;
    if (has_started && gang.turn >= application.gang->turn) return false;
    if (other->nominations == 0 && std::cmp_greater_equal(gang.holding, gang.spec().members))
      return false;  // It lacks nothing.
    if (share_a_limit(application, *other)) return true;
    constraints::NodeSet shared = nodes_wanted_by(*other, backlog, index);
    shared &= wanted;
    if (shared.size() != 0 || has_started) return shared.size() != 0;
    return std::ranges::any_of(other->pods,
                               [&](const Pod* pod) { return pod->node != nullptr && wanted.contains(pod->node->id); });
  };
  const auto found = std::ranges::find_if(others, competes);
  return found == others.end() ? nullptr : *found;
}

}  // namespace alicorn::engine
