#pragma once

#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "base/resource_map.h"
#include "config/problems.h"

namespace alicorn::fuzz {

// It can go into an event or a JSON answer.
inline bool is_message(std::string_view text) { return !text.empty() && simdjson::validate_utf8(text); }

inline bool has_cause_and_fix(const ConfigProblem& problem) {
  return problem.line >= 0 && is_message(problem.cause) && is_message(problem.fix);
}

inline bool none_below(Amount least, const ResourceMap& amounts) {
  return std::ranges::all_of(amounts, [least](const auto& entry) { return entry.second >= least; });
}

inline bool is_size_of_one_pod(const ResourceMap& size) {
  const Amount* pods = find_value(size, kPods);
  return none_below(1, size) && pods != nullptr && *pods == 1;
}

// The parser is gone before the result is looked at, so AddressSanitizer catches a result that points into it.
template <typename Decode>
auto decode_json(std::string_view text, Decode decode) -> std::optional<decltype(decode(simdjson::dom::element()))> {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (text.empty() || parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) return std::nullopt;
  return decode(root);
}

inline bool is_json(std::string_view text) {
  return decode_json(text, [](const simdjson::dom::element&) { return true; }).has_value();
}

}  // namespace alicorn::fuzz
