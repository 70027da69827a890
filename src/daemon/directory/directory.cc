#include "daemon/directory/directory.h"

#include <utility>

#include "daemon/directory/ldap_groups.h"
#include "daemon/directory/os_groups.h"

namespace alicorn::directory {

std::expected<Directory, std::string> open_directory(GroupResolver resolver, const std::filesystem::path& ldap_folder) {
  if (resolver == GroupResolver::None) return Directory();
  if (resolver == GroupResolver::Os) return os_groups;
  auto settings = read_ldap_settings(ldap_folder);
  if (!settings) return std::unexpected(settings.error());
  return [settings = std::move(*settings)](const std::string& user) { return ldap_groups(settings, user); };
}

}  // namespace alicorn::directory
