#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/access.h"

// The annotation user.info: {"user": "ann", "groups": ["ops"]}.
namespace alicorn::codec {

// Returns nullopt if the text is malformed, or names no user.
std::optional<User> parse_user_info(std::string_view text);

std::string user_info_of(const User& user);

}  // namespace alicorn::codec
