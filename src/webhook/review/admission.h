#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/sorted_map.h"
#include "config/access.h"
#include "json/json.h"

namespace alicorn::webhook {

// A write that the API server asks about. Its fields point into the parsed review.
struct Admission {
  std::string_view kind;
  std::string_view namespace_name;
  User requester;
  Json object;
  Json old_object;  // Missing unless this is an update.
};

// An "add" of JSON Patch, which also replaces.
struct Addition {
  std::string path;
  std::variant<std::string, StringMap> value;
};

struct Verdict {
  std::optional<std::string> refusal;
  std::vector<Addition> patch;
  std::vector<std::string> warnings;  // kubectl prints these warnings.
};

}  // namespace alicorn::webhook
