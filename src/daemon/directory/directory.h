#pragma once

#include <expected>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/time.h"
#include "config/queue_file.h"

// Where a user's groups come from when their pod names none.
namespace alicorn::directory {

constexpr Duration kLookupTimeout = std::chrono::seconds(10);

using Groups = std::expected<std::vector<std::string>, std::string>;
// A lookup may block, and is called on several threads at once.
using Directory = std::function<Groups(const std::string& user)>;

// Returns an empty function if no resolver is configured. An error names the cause and the fix.
std::expected<Directory, std::string> open_directory(GroupResolver resolver, const std::filesystem::path& ldap_folder);

}  // namespace alicorn::directory
