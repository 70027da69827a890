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
  std::string filter;  // A %s stands for the user's name.
  std::string group_attribute;
  std::vector<std::string> attributes;  // The attributes to ask for, including the group attribute.
};

// Reads a mounted Secret, which has one file for each key. An error has a line for each bad key, and never quotes a
// value.
std::expected<LdapSettings, std::string> read_ldap_settings(const std::filesystem::path& folder);

}  // namespace alicorn::directory
