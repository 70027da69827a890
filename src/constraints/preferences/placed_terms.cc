#include "constraints/preferences/placed_terms.h"

#include <cstdlib>
#include <memory>
#include <utility>

namespace alicorn::constraints {
namespace {

// The index finds terms by label. Each key is prefixed with the namespace, and the namespace is one more label, so that
// no pod is compared with another tenant's terms.
LabelSelector in_namespace(LabelSelector selector, const std::string& name) {
  for (Requirement& requirement : selector) requirement.key = name + " " + requirement.key;
  selector.push_back({.key = name, .values = {""}});
  return selector;
}

StringMap labels_in_namespace(const ProfileKey& pod) {
  StringMap labels{{pod.namespace_name, ""}};
  for (const auto& [key, value] : pod.labels) labels[pod.namespace_name + " " + key] = value;
  return labels;
}

}  // namespace

Preferences PlacedTerms::preferences_of(const PodSpec& pod) {
  if (pod.preferences == PreferencesSpec() && pod.peer_rules->affinity.empty()) return {};
  Preferences preferences = preferences_.intern(PreferencesKey{
      .namespace_name = pod.namespace_name, .wishes = pod.preferences, .required_affinity = pod.peer_rules->affinity});
  PreferencesState& state = preferences.attached();
  if (std::exchange(state.ready, true)) return preferences;

  const auto add = [&](const AffinityTerm& term, int weight) {
    pod_labels_.note_keys_of(term.selector, state.label_keys);
    const PlacedTermKey key{.namespace_name = pod.namespace_name, .term = term, .attracts = weight > 0};
    index_.add(state.terms.emplace_back(terms_.intern(key), std::abs(weight)).first,
               in_namespace(term.selector.labels, pod.namespace_name));
  };
  for (const auto& [weight, term] : preferences->wishes.pods) add(term, weight);
  for (const AffinityTerm& term : preferences->required_affinity) add(term, 1);
  for (const SpreadConstraint& constraint : preferences->wishes.spread)
    pod_labels_.note_keys_of(constraint.selector, state.label_keys);
  return preferences;
}

void PlacedTerms::apply(const Move& move) {
  for (const auto& [term, weight] : move.constraints->preferences.attached().terms) {
    PlacedTermState& state = term.attached();
    add_count(state.weights, move.node, weight * move.pods);
    if (state.epoch == pod_labels_.epoch()) state.counts->add(move.node, weight * move.pods);
  }
}

std::vector<WeightedCounts> PlacedTerms::selecting(const Profile& profile, const Trial& trial) {
  std::vector<WeightedCounts> found;
  if (terms_.size() == 0) return found;
  const StringMap labels = labels_in_namespace(*profile);
  if (index_.count_candidates(labels) > kMostCompared) return found;
  index_.for_each_candidate(labels, [&](const PlacedTermKey& key, PlacedTermState& state) {
    if (state.weights.empty() && trial.moves().empty()) return;
    if (!pod_labels_.selects(key.term.selector, *profile)) return;
    if (std::exchange(state.epoch, pod_labels_.epoch()) != pod_labels_.epoch()) {
      state.counts = std::make_shared<DomainCounts>(pod_labels_.topology_of(key.term.topology_key));
      for (const auto& [node, weight] : state.weights) state.counts->add(node, weight);
    }
    const auto weight_of = [&key](const PodConstraints& pod) {
      int sum = 0;
      if (!pod.preferences) return sum;
      for (const auto& [term, weight] : pod.preferences.attached().terms) sum += &*term == &key ? weight : 0;
      return sum;
    };
    found.push_back({.counts = trial.applied_to(state.counts, weight_of), .weight = key.attracts ? 1 : -1});
  });
  return found;
}

}  // namespace alicorn::constraints
