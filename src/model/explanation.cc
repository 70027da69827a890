#include "model/explanation.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

namespace alicorn {
namespace {

void add_to(ResourceMap& sum, const ResourceMap& part) {
  for (const auto& [name, amount] : part) sum[name] = saturating_add(sum[name], amount);
}

void add_to(HeldBy& sum, const HeldBy& part) {
  sum.applications += part.applications;
  add_to(sum.used, part.used);
  add_to(sum.placeholders, part.placeholders);
  add_to(sum.held, part.held);
  sum.weight = saturating_add(sum.weight, part.weight);
}

}  // namespace

std::vector<HeldBy> Holders::listed() const {
  std::map<std::string_view, HeldBy> by_queue;
  for (const HeldBy& part : others)
    add_to(by_queue.try_emplace(part.queue, HeldBy{.queue = part.queue, .applications = 0}).first->second, part);
  std::vector<HeldBy> sums;
  sums.reserve(by_queue.size());
  for (auto& [queue, sum] : by_queue) sums.push_back(std::move(sum));
  std::ranges::stable_sort(sums, std::greater(), &HeldBy::weight);

  HeldBy rest{.applications = 0};
  for (; sums.size() > kMostQueues; sums.pop_back()) add_to(rest, sums.back());
  sums.insert(sums.begin(), named.begin(), named.end());
  std::ranges::stable_sort(sums, std::greater(), &HeldBy::weight);
  if (rest.applications != 0) sums.push_back(std::move(rest));
  return sums;
}

}  // namespace alicorn
