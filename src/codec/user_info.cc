#include "codec/user_info.h"

#include <absl/strings/match.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "json/json.h"

namespace alicorn::codec {

// Reads as Go does, so that we see the user whom YuniKorn's webhook saw: keys match in any case, and the last of a
// repeated key wins.
std::optional<User> parse_user_info(std::string_view text) {
  User user;
  for (const auto [key, value] : Json::embedded(text).fields()) {
    if (absl::EqualsIgnoreCase({key.data(), key.size()}, "user") && value) {
      if (!value.is_text()) return std::nullopt;
      user.name = value.text();
    } else if (absl::EqualsIgnoreCase({key.data(), key.size()}, "groups")) {
      if (value && !value.is_array_of_texts()) return std::nullopt;
      user.groups = value.strings();
    }
  }
  if (user.name.empty()) return std::nullopt;
  return user;
}

std::string user_info_of(const User& user) {
  boost::json::object info = {{"user", user.name}};
  if (!user.groups.empty()) info["groups"] = boost::json::array(user.groups.begin(), user.groups.end());
  return boost::json::serialize(info);
}

}  // namespace alicorn::codec
