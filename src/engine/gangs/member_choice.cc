#include "engine/gangs/member_choice.h"

#include <algorithm>
#include <string>
#include <utility>

#include "engine/queueing/pod_set.h"

namespace alicorn::engine {

std::vector<Pod*> MemberChoice::most_needed(std::int64_t count) {
  if (count == 0) return {};
  std::int64_t leaders = group_.run.lacks_leader ? 1 : 0;
  std::int64_t in_roles = 0;
  absl::flat_hash_map<std::string, std::int64_t> lacking;
  for (const auto& [role, wanted] : group_.spec ? group_.spec->minimum_by_role : SortedMap<std::int64_t>()) {
    in_roles += lacking[role] = group_.missing_in_role(role);
  }
  std::int64_t others = group_.missing() - std::max(in_roles, leaders);

  std::vector<Pod*> members;
  const bool has_choice = std::ssize(group_.waiting) > count;
  for (Pod* pod : has_choice ? in_order_of_need() : std::vector(group_.waiting.begin(), group_.waiting.end())) {
    if (std::ssize(members) == count) break;
    const PodGroupLink& link = *pod->spec->membership->pod_group;
    const auto role = lacking.find(link.role);
    const bool fills_role = role != lacking.end() && role->second-- > 0;
    if (fills_role || (link.leads && leaders-- > 0) || others-- > 0) members.push_back(pod);
  }
  std::ranges::sort(members, MostNeededFirst());
  return members;
}

// Leaders and replacements come first. A member that no node could take comes last, or it would hold up all the others.
std::vector<Pod*> MemberChoice::in_order_of_need() {
  std::vector<std::pair<Resources, std::int64_t>> lost;
  const auto lost_of_size = [&](const Resources& size) {
    return std::ranges::find(lost, size, &std::pair<Resources, std::int64_t>::first);
  };
  for (const Vacancy& vacancy : group_.run.vacancies) {
    if (const auto known = lost_of_size(vacancy.size); known != lost.end()) {
      ++known->second;
    } else if (lost.size() < kMostSizes) {
      lost.emplace_back(vacancy.size, 1);
    }
  }
  std::vector<Pod*> first;
  std::vector<Pod*> next;
  std::vector<Pod*> last;
  for (Pod* pod : group_.waiting) {
    const bool leads = pod->spec->membership->pod_group->leads;
    if (!leads && !fits_a_node(*pod)) {
      last.push_back(pod);
      continue;
    }
    const auto alike = lost_of_size(*pod->size);
    const bool is_replacement = alike != lost.end() && alike->second-- > 0;
    (leads || is_replacement ? first : next).push_back(pod);
  }
  first.insert(first.end(), next.begin(), next.end());
  first.insert(first.end(), last.begin(), last.end());
  return first;
}

bool MemberChoice::fits_a_node(const Pod& member) {
  if (member.pod_set == nullptr) return true;
  const Shape& shape = member.pod_set->shape();
  const SizeAndFilter key = size_and_filter_of(shape);
  if (const auto known = fits_a_node_.find(key); known != fits_a_node_.end()) return known->second;
  if (fits_a_node_.size() == kMostSizes) return true;

  const auto could_take = [&](const Node& node) { return index_.fits_when_empty(shape, node); };
  return fits_a_node_[key] = index_.order().first(could_take) != nullptr;
}

}  // namespace alicorn::engine
