#include "engine/admission/user_groups.h"

namespace alicorn::engine {
namespace {

constexpr Duration kKeepGroups = std::chrono::seconds(300);
constexpr Duration kKeepFailure = std::chrono::seconds(30);

}  // namespace

std::optional<UserGroups::Answer> UserGroups::of(const User& user, GroupResolver resolver, Instant now) {
  if (!user.groups.empty()) {
    remember(user.name, user.groups, now);
    return user.groups;
  }
  if (const auto found = entries_.find(user.name); found != entries_.end()) return found->second.answer;
  if (resolver == GroupResolver::None) return std::vector{user.name};
  entries_.try_emplace(user.name);
  out_.emplace_back(LookUpGroups{user.name});
  return std::nullopt;
}

void UserGroups::remember(const std::string& user, Answer answer, Instant now) {
  Entry& entry = entries_[user];
  expiries_.erase({entry.expires, user});
  entry.expires = now + (answer ? kKeepGroups : kKeepFailure);
  entry.answer = std::move(answer);
  expiries_.emplace(entry.expires, user);
}

bool UserGroups::expire(Instant now) {
  bool forgot_failure = false;
  while (next_expiry() <= now) {
    const std::string user = expiries_.extract(expiries_.begin()).value().second;
    forgot_failure |= !entries_.extract(user).mapped().answer->has_value();
  }
  return forgot_failure;
}

}  // namespace alicorn::engine
