#include "model/explanation.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

namespace alicorn {
namespace {

void add_holder(HeldBy& sum, const HeldBy& part) {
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
    add_holder(by_queue.try_emplace(part.queue, HeldBy{.queue = part.queue, .applications = 0}).first->second, part);
  std::vector<HeldBy> sums;
  sums.reserve(by_queue.size());
  for (auto& [queue, sum] : by_queue) sums.push_back(std::move(sum));
  std::ranges::stable_sort(sums, std::greater(), &HeldBy::weight);

  HeldBy rest{.applications = 0};
  for (; sums.size() > kMostQueues; sums.pop_back()) add_holder(rest, sums.back());
  sums.insert(sums.begin(), named.begin(), named.end());
  std::ranges::stable_sort(sums, std::greater(), &HeldBy::weight);
  if (rest.applications != 0) sums.push_back(std::move(rest));
  return sums;
}

}  // namespace alicorn
