#pragma once

#include <expected>
#include <filesystem>
#include <string>
#include <vector>

namespace alicorn::directory {

struct LdapSettings {
  std::string url;
  bool skip_certificate_check = false;
  std::string bind_user;
  std::string bind_password;
  std::string base_dn;
  std::string filter;  // With %s for the user's name.
  std::string group_attribute;
  std::vector<std::string> attributes;  // Those to ask for, the group attribute among them.
};

// From a mounted Secret, one file a key. An error has a line for each bad one, and never quotes a value.
std::expected<LdapSettings, std::string> read_ldap_settings(const std::filesystem::path& folder);

}  // namespace alicorn::directory
