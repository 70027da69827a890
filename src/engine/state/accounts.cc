#include "engine/state/accounts.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace alicorn::engine::accounts {
namespace {

std::span<const Limit> limits_of(const Queue& queue, AccountKind holder) {
  if (!queue.config || queue.draining) return {};
  return holder == AccountKind::User ? queue.config->user_limits : queue.config->group_limits;
}

const Limit* limit_named(std::span<const Limit> limits, std::string_view name) {
  const auto found = std::ranges::find(limits, name, &Limit::name);
  return found == limits.end() ? nullptr : &*found;
}

// The user "*" is a default for each user, whereas the group "*" is one pool with an account of its own.
const Limit* limit_for(const Account& account) {
  const std::span<const Limit> limits = limits_of(*account.queue, account.holder);
  const Limit* own = limit_named(limits, account.name);
  return own == nullptr && account.holder == AccountKind::User ? limit_named(limits, kEveryone) : own;
}

void refresh_limit(Account& account, ResourceNames& names) {
  const Limit* limit = limit_for(account);
  account.max = limit != nullptr ? Resources(limit->max, names) : Resources();
  account.max_applications = limit != nullptr ? limit->max_applications : 0;
}

// The first of the user's groups that has a limit, from the leaf up and in file order. "*" is last on its queue.
const std::string* choose_group(const Application& application) {
  const auto& groups = application.user.groups;
  for (const Queue& queue : PathToRoot(*application.queue)) {
    for (const Limit& limit : limits_of(queue, AccountKind::Group)) {
      if (limit.name == kEveryone || std::ranges::find(groups, limit.name) != groups.end()) return &limit.name;
    }
  }
  return nullptr;
}

void open_along_path(Application& application, AccountKind holder, const std::string& name, ResourceNames& names) {
  for (Queue& queue : PathToRoot(*application.queue)) {
    Account& account = queue.accounts[{holder, name}];
    if (account.applications++ == 0) {
      account.queue = &queue;
      account.holder = holder;
      account.name = name;
      account.shared_name = name;
      refresh_limit(account, names);
    }
    application.accounts.push_back(&account);
  }
}

}  // namespace

void open(Application& application, ResourceNames& names) {
  open_along_path(application, AccountKind::User, application.user.name, names);
  if (const std::string* group = choose_group(application)) {
    const std::size_t first = application.accounts.size();
    open_along_path(application, AccountKind::Group, *group, names);
    application.group_account = application.accounts[first];
  }
}

void close(Application& application) {
  for (Account* account : application.accounts) {
    if (--account->applications == 0) account->queue->accounts.erase({account->holder, account->name});
  }
  application.accounts.clear();
  application.group_account = nullptr;
}

bool lost_group_limit(const Application& application) {
  return std::ranges::any_of(application.accounts, [](const Account* account) {
    return account->holder == AccountKind::Group && account->limited() && limit_for(*account) == nullptr;
  });
}

const Account* limited_user(const Application& application) {
  const auto limits_user = [](const Account* account) {
    return account->holder == AccountKind::User && account->limited();
  };
  return std::ranges::any_of(application.accounts, limits_user) ? application.accounts.front() : nullptr;
}

void refresh_limits(Queue& queue, ResourceNames& names) {
  for (auto& [key, account] : queue.accounts) refresh_limit(account, names);
}

}  // namespace alicorn::engine::accounts
