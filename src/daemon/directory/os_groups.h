#pragma once

#include <string>

#include "daemon/directory/directory.h"

namespace alicorn::directory {

// From the account database that this process sees: the primary group, then the others.
Groups os_groups(const std::string& user);

}  // namespace alicorn::directory
