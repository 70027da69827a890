#include "config/access.h"

#include <re2/re2.h>

#include <algorithm>

#include "config/acl_syntax.h"
#include "config/queue_file.h"
#include "config/spelling.h"
#include "config/subject_type.h"

namespace alicorn {
namespace {

std::vector<std::string> names_in(const AclList& list) {
  std::vector<std::string> names;
  for (const AclName& name : list) {
    if (name.quoted || name.text != kEveryone) names.push_back(name.text);
  }
  std::ranges::sort(names);
  return names;
}

// Only a "*" that is a whole list admits everybody: "ann,*" and "*," do not.
bool admits_everyone(std::string_view text, const std::vector<AclList>& lists) {
  return trimmed(text) == kEveryone || text.starts_with("* ") || (lists.size() == 2 && text.ends_with(" *"));
}

// A name such as ann+ci@example.test is read as a regular expression that does not match its own text. So such an item
// also matches by equality.
bool filter_lists(const NameMatcher& list, std::string_view name) {
  return list.matches(name) || (list.compiled && name == list.expression && !looks_like_pattern(name));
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
  const auto is_listed = [this](const std::string& group) { return filter_lists(groups, group); };
  const bool hits = !has_lists || filter_lists(users, user.name) || std::ranges::any_of(user.groups, is_listed);
  return hits != deny;
}

Acl parse_acl(std::string_view text) {
  const std::vector<AclList> lists = split_acl(text);
  if (admits_everyone(text, lists)) return {.everyone = true};
  return {.users = names_in(lists[0]), .groups = names_in(lists[1])};
}

bool is_expression(std::string_view item) {
  if (item.find_first_of("^*?()[{}") != std::string_view::npos) return true;
  if (item.find_first_of("+|$") == std::string_view::npos) return false;
  // These three characters are common in names. An item such as c++ or CORP\host$ that does not compile is a name.
  const auto compiled = compile_expression(item);
  return compiled->ok() || compiled->error_code() == RE2::ErrorPatternTooLarge;
}

std::shared_ptr<const RE2> compile_expression(std::string_view expression) {
  return std::make_shared<const RE2>(expression, RE2::Quiet);
}

bool is_queue_name(std::string_view segment) {
  static const RE2 pattern("[a-zA-Z0-9_:#/@-]{1,64}");
  return RE2::FullMatch(segment, pattern);
}

}  // namespace alicorn
