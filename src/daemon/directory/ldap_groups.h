#pragma once

#include <string>

#include "daemon/directory/directory.h"
#include "daemon/directory/ldap_settings.h"

namespace alicorn::directory {

// Returns a group named like the user, then the CN of each group of the entries found. Each call opens a new
// connection.
Groups ldap_groups(const LdapSettings& settings, const std::string& user);

}  // namespace alicorn::directory
