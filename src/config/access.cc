#include "config/access.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "config/queue_file.h"

namespace alicorn {
namespace {

std::vector<std::string> valid_names_in(const std::string& list, bool (*is_valid)(std::string_view)) {
  std::vector<std::string> names = absl::StrSplit(list, ',');
  std::erase_if(names, [is_valid](const std::string& name) { return !is_valid(name); });
  std::ranges::sort(names);
  return names;
}

}  // namespace

bool Acl::admits(const User& user) const {
  const auto is_listed = [this](const std::string& group) { return std::ranges::binary_search(groups, group); };
  return everyone || std::ranges::binary_search(users, user.name) || std::ranges::any_of(user.groups, is_listed);
}

bool NameMatcher::matches(std::string_view name) const {
  return compiled ? RE2::PartialMatch(name, *compiled) : std::binary_search(names.begin(), names.end(), name);
}

bool UserFilter::passes(const User& user) const {
  const auto is_listed = [this](const std::string& group) { return groups.matches(group); };
  const bool hits = !has_lists || users.matches(user.name) || std::ranges::any_of(user.groups, is_listed);
  return hits != deny;
}

Acl parse_acl(std::string_view text) {
  std::string whole(text);
  const std::pair<std::string, std::string> lists = absl::StrSplit(whole, absl::MaxSplits(' ', 1));
  const auto& [users, groups] = lists;
  absl::StripAsciiWhitespace(&whole);
  if (whole == kEveryone || users == kEveryone || groups == kEveryone) return {.everyone = true};
  return {.users = valid_names_in(users, is_user_name), .groups = valid_names_in(groups, is_group_name)};
}

bool is_expression(std::string_view item) { return item.find_first_of("^$*+?()[{}|") != std::string_view::npos; }

std::shared_ptr<const RE2> compile_expression(std::string_view expression) {
  return std::make_shared<const RE2>(expression, RE2::Quiet);
}

bool is_queue_name(std::string_view segment) {
  static const RE2 pattern("[a-zA-Z0-9_:#/@-]{1,64}");
  return RE2::FullMatch(segment, pattern);
}

bool is_user_name(std::string_view name) {
  static const RE2 pattern("[_a-zA-Z][a-zA-Z0-9:#/_.@-]*[$]?");
  return RE2::FullMatch(name, pattern);
}

bool is_group_name(std::string_view name) {
  static const RE2 pattern("[_a-zA-Z][a-zA-Z0-9:_.-]*");
  return RE2::FullMatch(name, pattern);
}

}  // namespace alicorn
