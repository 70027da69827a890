#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace alicorn {

struct User {
  std::string name;
  std::vector<std::string> groups;

  bool operator==(const User&) const = default;
};

// The default ACL admits nobody.
struct Acl {
  bool everyone = false;
  std::vector<std::string> users;  // Sorted.
  std::vector<std::string> groups;

  bool admits(const User& user) const;
};

// Exact names, or one regular expression that is searched for anywhere in a name.
struct NameMatcher {
  std::vector<std::string> names;  // Sorted.
  std::string expression;
  std::shared_ptr<const re2::RE2> compiled;

  bool matches(std::string_view name) const;
};

// The users that a placement rule applies to. The default filter passes everybody.
struct UserFilter {
  bool deny = false;
  bool has_lists = false;  // Stays true if every listed name was empty, so that such a filter matches nobody.
  NameMatcher users;
  NameMatcher groups;

  bool passes(const User& user) const;
};

// Reads "users", "users groups" or " groups", each a comma-separated list: see acl_syntax.h.
Acl parse_acl(std::string_view text);

// Whether a filter list with only this item is a regular expression. A dot alone does not make one.
bool is_expression(std::string_view item);
// Never returns null. Call ok() on the result to see whether the expression compiled.
std::shared_ptr<const re2::RE2> compile_expression(std::string_view expression);

bool is_queue_name(std::string_view segment);

}  // namespace alicorn
