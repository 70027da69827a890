#pragma once

#include <string_view>

#include "config/written_file.h"

namespace alicorn {

// What differs between users and groups, for the code that treats them alike.
struct SubjectType {
  std::string_view noun;
  WrittenNames WrittenLimit::* in_limit;
  WrittenNames WrittenFilter::* in_filter;
};

constexpr SubjectType kUsers = {.noun = "user", .in_limit = &WrittenLimit::users, .in_filter = &WrittenFilter::users};
constexpr SubjectType kGroups = {
    .noun = "group", .in_limit = &WrittenLimit::groups, .in_filter = &WrittenFilter::groups};

// A name may hold any character, but an author who writes ^ or * almost certainly means a pattern.
inline bool looks_like_pattern(std::string_view item) { return item.starts_with('^') || item.contains('*'); }

}  // namespace alicorn
