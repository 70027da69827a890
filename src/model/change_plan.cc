#include "model/change_plan.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace alicorn {

std::vector<QueueFate> ChangePlan::pods_by_queue() const {
  std::map<std::pair<std::string_view, Fate>, QueueFate> sums;
  for (const PodChange& change : pods) {
    QueueFate& sum = sums.try_emplace({change.queue, change.fate}, QueueFate{change.queue, change.fate}).first->second;
    ++sum.pods;
    add_to(sum.request, *change.pod->requests);
  }
  std::vector<QueueFate> rows;
  rows.reserve(sums.size());
  for (auto& [key, sum] : sums) rows.push_back(std::move(sum));
  return rows;
}

std::vector<const PodChange*> ChangePlan::some_pods(std::size_t most_of_each_fate) const {
  std::map<std::pair<std::string_view, Fate>, std::size_t> seen;
  std::vector<std::pair<std::size_t, const PodChange*>> ranked;  // By how many of its queue and fate come before it.
  ranked.reserve(pods.size());
  for (const PodChange& change : pods) ranked.emplace_back(seen[{change.queue, change.fate}]++, &change);
  std::ranges::sort(ranked);

  std::map<Fate, std::size_t> taken;
  std::vector<const PodChange*> some;
  for (const auto& [rank, change] : ranked) {
    if (taken[change->fate]++ < most_of_each_fate) some.push_back(change);
  }
  std::ranges::sort(some);
  return some;
}

}  // namespace alicorn
