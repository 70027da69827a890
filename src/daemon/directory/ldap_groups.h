#pragma once

#include <string>

#include "daemon/directory/directory.h"
#include "daemon/directory/ldap_settings.h"

namespace alicorn::directory {

// A group named like the user, then the CN of each group that the entries found belong to. It connects anew each time.
Groups ldap_groups(const LdapSettings& settings, const std::string& user);

}  // namespace alicorn::directory
