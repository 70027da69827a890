#include "constraints/peers/census.h"

#include <algorithm>

#include "constraints/label_selector.h"

namespace alicorn::constraints {

namespace {

std::string scoped_key(const std::string& key, const std::string& scope) { return key + " " + scope; }

// The counts are copied only if the trial touches them. `weight` says how often an occupant counts.
template <typename Weight>
Census::Counts under(const Trial& trial, const std::shared_ptr<DomainCounts>& counts, Weight weight) {
  std::shared_ptr<DomainCounts> supposed = counts;
  for (const Move& move : trial) {
    const auto times = static_cast<int>(weight(*move.occupant));
    if (times == 0) continue;
    if (supposed == counts) supposed = std::make_shared<DomainCounts>(*counts);
    supposed->add(move.node, times * move.pods);
  }
  return supposed;
}

}  // namespace

PeerRules Census::rules_of(const PodSpec& pod) {
  if (pod.peer_rules == PeerRulesSpec()) return {};
  PeerRules rules = rules_.intern(*pod.peer_rules);
  PeerRulesState& state = rules.attached();
  if (std::exchange(state.ready, true)) return rules;
  for (const AffinityTerm& term : rules->affinity) note_keys_of(term.selector, state);
  for (const SpreadConstraint& constraint : rules->spread) note_keys_of(constraint.selector, state);
  for (const AffinityTerm& term : rules->anti_affinity) {
    note_keys_of(term.selector, state);
    repellent_index_.add(state.repellents.emplace_back(repellents_.intern(term)), term.selector.labels);
  }
  return rules;
}

// By namespace, so that one tenant's selector does not tell another tenant's pods apart.
void Census::note_keys_of(const PodSelector& selector, PeerRulesState& rules) {
  constexpr std::size_t kFewNamespaces = 8;
  const bool anywhere = selector.namespace_labels != matching_nothing() || selector.namespaces.size() > kFewNamespaces;
  for (const std::string& scope : anywhere ? std::vector<std::string>{"*"} : selector.namespaces) {
    for (const Requirement& requirement : selector.labels) {
      const std::string scoped = scoped_key(requirement.key, scope);
      new_label_keys_ |= !label_keys_.contains(scoped);
      rules.label_keys.push_back(label_keys_.intern(scoped));
      rules.label_keys.push_back(label_keys_.intern(requirement.key));
    }
  }
}

Profile Census::profile_of(const PodSpec& pod) {
  ProfileKey key{.namespace_name = pod.namespace_name, .terminating = pod.deleting};
  for (const auto& [name, value] : *pod.labels) {
    if (!label_keys_.contains(name)) continue;
    if (label_keys_.contains(scoped_key(name, "*")) || label_keys_.contains(scoped_key(name, pod.namespace_name)))
      key.labels[name] = value;
  }
  Profile profile = profiles_.intern(std::move(key));
  profile_index_.add(profile, profile->labels);
  return profile;
}

Tally Census::tally(TallyKey key) {
  Tally tally = tallies_.intern(std::move(key));
  tally_index_.add(tally, tally->selectors.front().labels);
  return tally;
}

void Census::apply(const Move& move) {
  const auto& [profile, rules, volumes] = *move.occupant;
  add_count(profile.attached().pods, move.node, move.pods);
  for (TallyState* tally : tallies_of(profile)) {
    if (tally->epoch == epoch()) tally->counts->add(move.node, move.pods);
    ++tally->changes;
    ++changes_;
  }
  if (!rules) return;
  for (const Repellent& repellent : rules.attached().repellents) {
    RepellentState& state = repellent.attached();
    add_count(state.pods, move.node, move.pods);
    if (state.epoch == epoch()) state.counts->add(move.node, move.pods);
    ++changes_;
  }
}

bool Census::selects(const PodSelector& selector, const ProfileKey& pod) const {
  if (!matches(selector.labels, pod.labels)) return false;
  if (std::ranges::count(selector.namespaces, pod.namespace_name) != 0) return true;
  const NamespaceSpec* space = namespaces_.find(pod.namespace_name);
  return space == nullptr ? matches(selector.namespace_labels, {}) : matches(selector.namespace_labels, space->labels);
}

bool Census::counts_in(const TallyKey& tally, const ProfileKey& pod) const {
  if (tally.skips_terminating && pod.terminating) return false;
  return std::ranges::all_of(tally.selectors, [&](const PodSelector& selector) { return selects(selector, pod); });
}

const std::vector<TallyState*>& Census::tallies_of(const Profile& profile) {
  ProfileState& state = profile.attached();
  const std::uint64_t version = tallies_.changes() + namespace_version_;
  if (std::exchange(state.tallies_version, version) != version) {
    state.tallies.clear();
    tally_index_.for_each_candidate(profile->labels, [&](const TallyKey& key, TallyState& tally) {
      if (counts_in(key, *profile)) state.tallies.push_back(&tally);
    });
  }
  return state.tallies;
}

Census::Counts Census::counts(const Tally& tally, const Trial& trial) {
  TallyState& state = tally.attached();
  if (std::exchange(state.epoch, epoch()) != epoch()) {
    state.counts = std::make_shared<DomainCounts>(topology_of(*tally));
    const LabelSelector& labels = tally->selectors.front().labels;
    profile_index_.for_each_candidate(labels, [&](const ProfileKey& key, const ProfileState& profile) {
      if (profile.pods.empty() || !counts_in(*tally, key)) return;
      for (const auto& [node, pods] : profile.pods) state.counts->add(node, pods);
    });
  }
  return under(trial, state.counts, [&](const Occupant& pod) { return counts_in(*tally, *pod.profile); });
}

std::vector<Census::Counts> Census::repelling(const Profile& profile, const Trial& trial) {
  ProfileState& state = profile.attached();
  const std::uint64_t version = repellents_.changes() + namespace_version_;
  if (std::exchange(state.repellents_version, version) != version) {
    state.repellents.clear();
    repellent_index_.for_each_candidate(profile->labels, [&](const AffinityTerm& term, RepellentState& repellent) {
      if (selects(term.selector, *profile)) state.repellents.emplace_back(&term, &repellent);
    });
  }

  std::vector<Counts> found;
  for (const auto& [term, repellent] : state.repellents) {
    if (repellent->pods.empty() && trial.empty()) continue;
    if (std::exchange(repellent->epoch, epoch()) != epoch()) {
      repellent->counts = std::make_shared<DomainCounts>(topology_of(term->topology_key));
      for (const auto& [node, pods] : repellent->pods) repellent->counts->add(node, pods);
    }
    found.push_back(under(trial, repellent->counts, [&own = *term](const Occupant& pod) {
      return pod.rules ? std::ranges::count(pod.rules->anti_affinity, own) : 0;
    }));
  }
  return found;
}

std::shared_ptr<const Topology> Census::topology_of(const TallyKey& tally) {
  if (tally.required_keys.empty()) return topology_of(tally.topology_key);
  NodeSet nodes = tally.matching ? nodes_.evaluate(tally.matching).matching : nodes_.labels().all();
  if (tally.tolerating) nodes -= nodes_.evaluate(tally.tolerating).repelling;
  for (const std::string& key : tally.required_keys) nodes &= nodes_.labels().with_key(key);
  return topologies_.of(tally.topology_key, nodes);
}

std::shared_ptr<const Topology> Census::topology_of(const std::string& key) {
  return topologies_.of(key, nodes_.labels().with_key(key));
}

}  // namespace alicorn::constraints
