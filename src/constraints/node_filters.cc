#include "constraints/node_filters.h"

namespace alicorn::constraints {

std::optional<Reason> FilterResult::refusal(NodeId node) const {
  if (closed.contains(node)) return Reason::Cordoned;
  if (repelling.contains(node)) return Reason::Taint;
  if (!matching.contains(node)) return Reason::NodeAffinity;
  if (!admitted.contains(node)) return Reason::DeclaredFeatures;
  return std::nullopt;
}

void NodeFilters::node_changed(NodeId node, const NodeSpec* before, const NodeSpec* after) {
  if (before != nullptr) {
    cordons_.remove(node);
    taints_.remove(node, before->taints);
    soft_taints_.remove(node, before->soft_taints);
    affinity_.remove(node, *before);
    features_.remove(node, *before);
  }
  if (after != nullptr) {
    cordons_.add(node, *after);
    taints_.add(node, after->taints);
    soft_taints_.add(node, after->soft_taints);
    affinity_.add(node, *after);
    features_.add(node, *after);
  }
  if (index_of(node) >= specs_.size()) specs_.resize(index_of(node) + 1);
  specs_[index_of(node)] = after;
  ++version_;
}

const FilterResult& NodeFilters::evaluate(const NodeFilter& filter) const {
  FilterResult& result = filter.attached();
  if (result.version == version_) return result;
  result.closed = cordons_.closed_to(*filter);
  result.repelling = taints_.repelling(filter->tolerations);
  result.matching = affinity_.matching(*filter);
  if (!filter->required_node.empty()) result.matching &= affinity_.named(filter->required_node);
  result.admitted = features_.declaring(filter->features, result.matching);
  result.admitted -= result.closed;
  result.admitted -= result.repelling;
  result.admitted_count = result.admitted.size();
  result.discouraging = soft_taints_.repelling(filter->tolerations);
  result.discouraging &= result.admitted;
  result.has_discouraging = result.discouraging.size() != 0;
  result.version = version_;
  return result;
}

}  // namespace alicorn::constraints
