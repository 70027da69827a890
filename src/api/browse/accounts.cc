#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "api/browse/answers.h"

namespace alicorn::api::browse {
namespace {

struct AppliedLimit {
  const QueueRow* queue;
  const UsageRow* usage;
  int percent;

  auto rank() const { return std::pair(!usage->held_pods.empty(), percent); }
};

struct Account {
  std::string_view kind;
  const UsageRow* at_root = nullptr;
  std::vector<AppliedLimit> limits;  // Those that hold pods back come first, and then the closest to being reached.

  auto rank() const {
    const auto [holds_pods, percent] = limits.empty() ? std::pair(false, -1) : limits.front().rank();
    return std::tuple(!holds_pods, -percent, std::string_view(at_root->name), kind);
  }
};

int highest_percent_of(const UsageRow& usage) {
  int nearest = 0;
  for (const auto& [name, max] : usage.max) nearest = std::max(nearest, percent_of(amount_in(usage.used, name), max));
  if (usage.max_applications == 0) return nearest;
  const auto most = static_cast<Amount>(std::min<std::uint64_t>(usage.max_applications, INT64_MAX));
  return std::max(nearest, percent_of(std::ssize(usage.running_applications), most));
}

void add_accounts(BrowseRequest& request, std::string_view kind, std::vector<UsageRow> QueueRow::* holders,
                  std::vector<Account>& accounts) {
  std::map<std::string_view, Account> by_name;
  for (const QueueRow& queue : request.view().queues) {
    for (const UsageRow& usage : queue.*holders) {
      Account& account = by_name.try_emplace(usage.name, Account{kind, &usage}).first->second;
      if (!usage.max.empty() || usage.max_applications != 0)
        account.limits.push_back({&queue, &usage, highest_percent_of(usage)});
    }
  }
  for (auto& [name, account] : by_name) {
    std::ranges::stable_sort(account.limits, std::greater(), &AppliedLimit::rank);
    if (request.search().finds({name})) accounts.push_back(std::move(account));
  }
}

json::object applied_limit_part(const AppliedLimit& limit) {
  return Fields()
      .always("queue", limit.queue->path)
      .always("used", limit.usage->used)
      .always("max", limit.usage->max)
      .always("runningApplications", limit.usage->running_applications.size())
      .unless_empty("maxApplications", limit.usage->max_applications)
      .always("percent", limit.percent)
      .unless_empty("heldPods", limit.usage->held_pods)
      .take();
}

json::object account_part(const Account& account) {
  return Fields()
      .always("kind", account.kind)
      .always("name", account.at_root->name)
      .always("used", account.at_root->used)
      .always("runningApplications", account.at_root->running_applications.size())
      .always("limits", each_part(account.limits, applied_limit_part))
      .take();
}

}  // namespace

int percent_of(Amount used, Amount limit) {
  constexpr double kMostPercent = 1e6;
  if (used <= 0) return 0;
  const double percent = 100 * static_cast<double>(used) / static_cast<double>(std::max<Amount>(limit, 1));
  return static_cast<int>(used < limit ? std::clamp(percent, 1.0, 99.0) : std::clamp(percent, 100.0, kMostPercent));
}

json::object list_accounts(BrowseRequest& request) {
  const std::string_view kind = request.choice("kind", {"user", "group"});
  std::vector<Account> accounts;
  if (kind != "group") add_accounts(request, "user", &QueueRow::users, accounts);
  if (kind != "user") add_accounts(request, "group", &QueueRow::groups, accounts);
  return request.sorted_page(
      std::move(accounts), [](const Account& a, const Account& b) { return a.rank() < b.rank(); }, account_part);
}

}  // namespace alicorn::api::browse
