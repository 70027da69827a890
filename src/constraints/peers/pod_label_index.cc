#include "constraints/peers/pod_label_index.h"

#include <algorithm>

#include "constraints/label_selector.h"

namespace alicorn::constraints {

namespace {

constexpr const char* kAnyNamespace = "*";

std::string scoped_key(const std::string& key, const std::string& scope) { return key + " " + scope; }

}  // namespace

bool NewLabelKeys::may_change(const Profile& profile, const PodSpec& pod) const {
  const auto has_key_read_in = [&](std::string_view scope) {
    const auto keys = by_scope_.find(scope);
    bool has_key = false;
    if (keys != by_scope_.end())
      pod.labels.for_each([&](const std::string& key, const std::string&) { has_key |= keys->second.contains(key); });
    return has_key;
  };
  // Many pods share a profile, so its namespace is cheaper to read than the pod's.
  return has_key_read_in(profile->namespace_name) || has_key_read_in(kAnyNamespace);
}

PeerRules PodLabelIndex::rules_of(const PodSpec& pod) {
  if (pod.peer_rules == PeerRulesSpec()) return {};
  PeerRules rules = rules_.intern(*pod.peer_rules);
  PeerRulesState& state = rules.attached();
  if (std::exchange(state.ready, true)) return rules;
  for (const AffinityTerm& term : rules->affinity) note_keys_of(term.selector, state.label_keys);
  for (const SpreadConstraint& constraint : rules->spread) note_keys_of(constraint.selector, state.label_keys);
  for (const AffinityTerm& term : rules->anti_affinity) {
    note_keys_of(term.selector, state.label_keys);
    anti_affinity_index_.add(state.anti_affinity_terms.emplace_back(anti_affinity_terms_.intern(term)),
                             term.selector.labels);
  }
  return rules;
}

// By namespace, so that one tenant's selector does not tell another tenant's pods apart.
void PodLabelIndex::note_keys_of(const PodSelector& selector, std::vector<Interned<std::string>>& keys) {
  constexpr std::size_t kFewNamespaces = 8;
  const bool anywhere = selector.namespace_labels != matching_nothing() || selector.namespaces.size() > kFewNamespaces;
  for (const std::string& scope : anywhere ? std::vector<std::string>{kAnyNamespace} : selector.namespaces) {
    for (const Requirement& requirement : selector.labels) {
      const std::string scoped = scoped_key(requirement.key, scope);
      if (!label_keys_.contains(scoped)) new_label_keys_.by_scope_[scope].insert(requirement.key);
      keys.push_back(label_keys_.intern(scoped));
      keys.push_back(label_keys_.intern(requirement.key));
    }
  }
}

Profile PodLabelIndex::profile_of(const PodSpec& pod) {
  ProfileKey key{.namespace_name = pod.namespace_name, .terminating = pod.deleting};
  pod.labels.for_each([&](const std::string& name, const std::string& value) {
    if (!label_keys_.contains(name)) return;
    if (label_keys_.contains(scoped_key(name, kAnyNamespace)) ||
        label_keys_.contains(scoped_key(name, pod.namespace_name)))
      key.labels[name] = value;
  });
  Profile profile = profiles_.intern(std::move(key));
  profile_index_.add(profile, profile->labels);
  return profile;
}

DomainCounter PodLabelIndex::counter(DomainCounterKey key) {
  DomainCounter counter = counters_.intern(std::move(key));
  counter.attached().skips_preemptors = counter->skips_preemptors;
  counter_index_.add(counter, counter->selectors.front().labels);
  return counter;
}

void PodLabelIndex::apply(const Move& move) {
  const Profile& profile = move.constraints->profile;
  const PeerRules& rules = move.constraints->rules;
  add_count(profile.attached().pods, move.node, move.pods);
  for (DomainCounterState* counter : counters_of(profile)) {
    if (counter->epoch == epoch()) counter->counts->add(move.node, move.pods);
    ++counter->changes;
    ++changes_;
  }
  if (!rules) return;
  for (const AntiAffinityTerm& anti_affinity : rules.attached().anti_affinity_terms) {
    AntiAffinityState& state = anti_affinity.attached();
    add_count(state.pods, move.node, move.pods);
    if (state.epoch == epoch()) state.counts->add(move.node, move.pods);
    state.last_change = ++changes_;
  }
}

void PodLabelIndex::apply_to_preemptors(const Move& move) {
  const Profile& profile = move.constraints->profile;
  preemptors_ += move.pods;
  add_count(profile.attached().preemptors, move.node, move.pods);
  for (DomainCounterState* counter : counters_of(profile)) {
    if (counter->skips_preemptors && counter->epoch == epoch()) counter->counts->add(move.node, -move.pods);
  }
}

bool PodLabelIndex::selects(const PodSelector& selector, const ProfileKey& pod) const {
  if (!matches(selector.labels, pod.labels)) return false;
  if (std::ranges::count(selector.namespaces, pod.namespace_name) != 0) return true;
  const NamespaceSpec* space = namespaces_.find(pod.namespace_name);
  return space == nullptr ? matches(selector.namespace_labels, StringMap())
                          : matches(selector.namespace_labels, space->labels);
}

bool PodLabelIndex::counts_in(const DomainCounterKey& counter, const ProfileKey& pod) const {
  if (counter.skips_terminating && pod.terminating) return false;
  return std::ranges::all_of(counter.selectors, [&](const PodSelector& selector) { return selects(selector, pod); });
}

const std::vector<DomainCounterState*>& PodLabelIndex::counters_of(const Profile& profile) {
  ProfileState& state = profile.attached();
  const std::uint64_t version = counters_.changes() + namespace_version_;
  if (std::exchange(state.counters_version, version) != version) {
    state.counters.clear();
    counter_index_.for_each_candidate(profile->labels, [&](const DomainCounterKey& key, DomainCounterState& counter) {
      if (counts_in(key, *profile)) state.counters.push_back(&counter);
    });
  }
  return state.counters;
}

PodLabelIndex::Counts PodLabelIndex::counts(const DomainCounter& counter, const Trial& trial) {
  DomainCounterState& state = counter.attached();
  if (std::exchange(state.epoch, epoch()) != epoch()) {
    state.counts = std::make_shared<DomainCounts>(topology_of(*counter));
    const LabelSelector& labels = counter->selectors.front().labels;
    profile_index_.for_each_candidate(labels, [&](const ProfileKey& key, const ProfileState& profile) {
      if (profile.pods.empty() || !counts_in(*counter, key)) return;
      for (const auto& [node, pods] : profile.pods) state.counts->add(node, pods);
      if (!counter->skips_preemptors) return;
      for (const auto& [node, pods] : profile.preemptors) state.counts->add(node, -pods);
    });
  }
  return trial.applied_to(state.counts,
                          [&](const PodConstraints& pod) { return counts_in(*counter, *pod.profile) ? 1 : 0; });
}

std::vector<PodLabelIndex::Counts> PodLabelIndex::repelling(const Profile& profile, const Trial& trial) {
  ProfileState& state = profile.attached();
  const std::uint64_t version = anti_affinity_terms_.changes() + namespace_version_;
  if (std::exchange(state.anti_affinity_version, version) != version) {
    state.anti_affinity_terms.clear();
    anti_affinity_index_.for_each_candidate(profile->labels,
                                            [&](const AffinityTerm& term, AntiAffinityState& anti_affinity) {
                                              if (selects(term.selector, *profile))
                                                state.anti_affinity_terms.emplace_back(&term, &anti_affinity);
                                            });
  }

  std::vector<Counts> found;
  for (const auto& [term, anti_affinity] : state.anti_affinity_terms) {
    if (anti_affinity->pods.empty() && trial.moves().empty()) continue;
    if (std::exchange(anti_affinity->epoch, epoch()) != epoch()) {
      anti_affinity->counts = std::make_shared<DomainCounts>(topology_of(term->topology_key));
      for (const auto& [node, pods] : anti_affinity->pods) anti_affinity->counts->add(node, pods);
    }
    found.push_back(trial.applied_to(anti_affinity->counts, [&own = *term](const PodConstraints& pod) {
      return pod.rules ? static_cast<int>(std::ranges::count(pod.rules->anti_affinity, own)) : 0;
    }));
  }
  return found;
}

PodLabelIndex::RepellingVersion PodLabelIndex::repelling_version(const Profile& profile) {
  RepellingVersion version;
  for (const auto& [term, state] : profile.attached().anti_affinity_terms) {
    if (state->pods.empty()) continue;
    ++version.terms;
    version.last_change = std::max(version.last_change, state->last_change);
  }
  return version;
}

std::shared_ptr<const Topology> PodLabelIndex::topology_of(const DomainCounterKey& counter) {
  if (counter.required_keys.empty()) return topology_of(counter.topology_key);
  NodeSet nodes = counter.matching ? nodes_.evaluate(counter.matching).matching : nodes_.labels().all();
  if (counter.tolerating) nodes -= nodes_.evaluate(counter.tolerating).repelling;
  for (const std::string& key : counter.required_keys) nodes &= nodes_.labels().with_key(key);
  return topologies_.of(counter.topology_key, nodes);
}

std::shared_ptr<const Topology> PodLabelIndex::topology_of(const std::string& key) {
  return topologies_.of(key, nodes_.labels().with_key(key));
}

}  // namespace alicorn::constraints
