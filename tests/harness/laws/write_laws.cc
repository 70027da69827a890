#include "harness/laws/write_laws.h"

#include <algorithm>

#include "base/overloaded.h"
#include "harness/laws/violation.h"

namespace alicorn::test {

void WriteLaws::note(const Fact& fact, const Heard& heard) {
  const auto settle = [&](const auto& is_settled) {
    std::erase_if(binds_, [&](const auto& entry) { return is_settled(entry.second); });
  };
  std::visit(
      Overloaded{
          [&](const WriteEnded& answer) { note_answer(answer); },
          [&](const PodSeen& seen) {
            if (seen.spec->node_name.empty() && !seen.spec->deleting) return;
            settle([&](const Attempt& bind) { return bind.pod == seen.spec->uid; });
          },
          [&](const PodGone& gone) { settle([&](const Attempt& bind) { return bind.pod == gone.uid; }); },
          [&](const MemberSucceeded& gone) { settle([&](const Attempt& bind) { return bind.pod == gone.uid; }); },
          [&](const NodeGone& gone) { settle([&](const Attempt& bind) { return bind.node == gone.name; }); },
          [&](const Synced& list) {
            settle([&](const Attempt& bind) {
              return (list.source == Source::Nodes && !heard.nodes.contains(bind.node)) ||
                     (list.source == Source::Pods && !heard.pods.contains(bind.pod));
            });
          },
          [](const auto&) {}},
      fact);
}

void WriteLaws::note_answer(const WriteEnded& answer) {
  using enum WriteOutcome;
  binds_in_flight_.erase(answer.id);
  if (answer.outcome == Refused || answer.outcome == NotTried) binds_.erase(answer.id);
  const auto mark = marks_in_flight_.extract(answer.id);
  if (mark && answer.outcome == Landed) marked_.insert(mark.mapped());
}

void WriteLaws::note(const Effect& effect) {
  std::visit(Overloaded{[&](const Bind& bind) {
                          binds_in_flight_.insert(bind.id);
                          binds_[bind.id] = {.pod = bind.pod->uid, .node = bind.node};
                        },
                        [&](const MarkVictim& write) { marks_in_flight_[write.id] = write.pod->uid; },
                        [&](const DeletePod& write) {
                          require(write.pod->membership->placeholder || marked_.contains(write.pod->uid),
                                  "a victim is deleted before it is marked", write.pod->name);
                        },
                        [](const auto&) {}},
             effect);
}

void WriteLaws::expect_room_kept(const ClusterView& view) const {
  for (const auto& [id, bind] : binds_) {
    const auto pod = std::ranges::find(view.pods, bind.pod, [](const PodRow& row) { return row.spec->uid; });
    require(pod != view.pods.end() && pod->node && view.nodes[*pod->node].spec->name == bind.node,
            "room is freed although a bind may land", bind.node);
  }
}

}  // namespace alicorn::test
