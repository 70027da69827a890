#pragma once

#include <string>

#include "daemon/directory/directory.h"

namespace alicorn::directory {

// Returns the primary group and then the others, from the account database that this process sees.
Groups os_groups(const std::string& user);

}  // namespace alicorn::directory
