#pragma once

#include <string>
#include <string_view>
#include <vector>

// An ACL is lists of names, with a space between lists and a comma between names. A name that holds either stands in
// double quotes, and doubles those of its own. A backslash is no escape, since DOMAIN\user and many DNs hold one.
namespace alicorn {

struct AclName {
  std::string text;
  bool quoted = false;
};

using AclList = std::vector<AclName>;

// Returns the users and the groups, without empty names. A third list means that the ACL is invalid, and is not read.
std::vector<AclList> split_acl(std::string_view text);

// Returns the name as an ACL must spell it, in quotes if necessary.
std::string spell_acl_name(std::string_view name);
std::string spell_acl_list(const std::vector<std::string>& names);

}  // namespace alicorn
