#include "sim/instant_writes.h"

#include <fmt/core.h>

#include <chrono>
#include <memory>
#include <utility>
#include <variant>

#include "base/overloaded.h"
#include "sim/placeholder.h"

namespace alicorn::sim {
namespace {

template <typename Edit>
PodSeen edited(const PodSpec& pod, Edit edit) {
  auto copy = std::make_shared<PodSpec>(pod);
  edit(*copy);
  return {std::move(copy)};
}

}  // namespace

void InstantWrites::carry_out(const Effect& effect, Instant now, std::vector<Fact>& out) {
  const auto acknowledge = [&](const auto& write) {
    if constexpr (requires { write.id; }) out.emplace_back(WriteEnded{.id = write.id});
  };
  std::visit(acknowledge, effect);
  claims_.carry_out(effect, out);
  std::visit(
      Overloaded{[&](const Bind& bind) {
                   out.emplace_back(edited(*bind.pod, [&](PodSpec& pod) {
                     pod.node_name = bind.node;
                     pod.bound_at = now;
                     pod.waiting = {};
                     pod.membership.edit().took_over = bind.took_over;
                     pod.membership.edit().borrowed_until = bind.borrowed_until;
                   }));
                 },
                 [&](const SetWaitingCondition& set) {
                   out.emplace_back(edited(*set.pod, [&](PodSpec& pod) { pod.waiting = set.condition; }));
                 },
                 [&](const CreatePlaceholder& create) {
                   out.emplace_back(PodSeen{std::make_shared<const PodSpec>(
                       stored_placeholder(create, fmt::format("rehearsed-{}", ++placeholders_made_), now))});
                 },
                 [&](const DeletePod& deletion) { out.emplace_back(PodGone{deletion.pod->uid}); },
                 [&](const FailPod& failure) { out.emplace_back(PodGone{failure.pod->uid}); },
                 [&](const SetGroupPhase& set) {
                   auto group = std::make_shared<PodGroupSpec>(*set.group);
                   group->phase = set.phase;
                   out.emplace_back(PodGroupSeen{std::move(group)});
                 },
                 [&](const LookUpGroups& lookup) {
                   const std::vector<std::string>* known = find_value(snapshot_.groups, lookup.user);
                   if (known == nullptr) unresolved_users_.insert(lookup.user);
                   out.emplace_back(GroupsLookedUp{lookup.user, known != nullptr ? *known : std::vector{lookup.user}});
                 },
                 [](const auto& /*leaves_the_pods_alone*/) {}},
      effect);
}

ConfigurationChanged without_volume_timeout(const Configuration& configuration) {
  auto copy = std::make_shared<Configuration>(configuration);
  copy->settings.volume_bind_timeout = std::chrono::years(30);
  return {std::move(copy)};
}

}  // namespace alicorn::sim
