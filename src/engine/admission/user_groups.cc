#include "engine/admission/user_groups.h"

namespace alicorn::engine {
namespace {

constexpr Duration kKeepGroups = std::chrono::seconds(300);
constexpr Duration kKeepFailure = std::chrono::seconds(30);

}  // namespace

std::optional<UserGroups::Answer> UserGroups::of(const PodSpec& pod, GroupResolver resolver, Instant now) {
  const User& user = pod.membership->user;
  const Key claimed = {.namespace_name = pod.namespace_name, .user = user.name};
  const Key resolved = {.user = user.name};
  if (!user.groups.empty()) {
    remember(claimed, user.groups, now);
    return user.groups;
  }
  for (const Key* key : {&claimed, &resolved}) {
    if (const auto found = entries_.find(*key); found != entries_.end()) return found->second.answer;
  }
  if (resolver == GroupResolver::None) return std::vector{user.name};
  entries_.try_emplace(resolved);
  out_.emplace_back(LookUpGroups{user.name});
  return std::nullopt;
}

void UserGroups::remember(const Key& key, Answer answer, Instant now) {
  Entry& entry = entries_[key];
  expiries_.erase({entry.expires, key});
  entry.expires = now + (answer ? kKeepGroups : kKeepFailure);
  entry.answer = std::move(answer);
  expiries_.emplace(entry.expires, key);
}

bool UserGroups::expire(Instant now) {
  bool forgot_failure = false;
  while (next_expiry() <= now) {
    const Key key = expiries_.extract(expiries_.begin()).value().second;
    forgot_failure |= !entries_.extract(key).mapped().answer->has_value();
  }
  return forgot_failure;
}

}  // namespace alicorn::engine
