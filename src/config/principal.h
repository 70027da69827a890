#pragma once

#include <string_view>

#include "config/access.h"
#include "config/written_file.h"

namespace alicorn {

// What differs between users and groups, for the code that treats them alike.
struct Principal {
  std::string_view noun;
  bool (*is_name)(std::string_view);
  std::string_view name_fix;
  WrittenNames WrittenLimit::* in_limit;
};

constexpr Principal kUsers = {.noun = "user",
                              .is_name = is_user_name,
                              .name_fix = "Start with a letter or _, and go on with letters, digits and _ : # / . @ -.",
                              .in_limit = &WrittenLimit::users};
constexpr Principal kGroups = {.noun = "group",
                               .is_name = is_group_name,
                               .name_fix = "Start with a letter or _, and go on with letters, digits and _ : . -.",
                               .in_limit = &WrittenLimit::groups};

}  // namespace alicorn
