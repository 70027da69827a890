#include <array>
#include <string>
#include <utility>
#include <vector>

#include "cel/library/libraries.h"
#include "cel/regex.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

Value has_match(Arguments in, Budget& budget) { return Value::of_bool(in[1].regex().occurs_in(in[0].text(), budget)); }

Value first_match(Arguments in, Budget& budget) {
  return Value::of_string(std::string(in[1].regex().find(in[0].text(), 0, budget).value_or("")));
}

Value all_matches(Arguments in, Budget& budget) {
  const std::string_view text = in[0].text();
  const std::int64_t most = in.size() == 3 ? in[2].as_int() : -1;
  std::vector<Value> matches;
  const char* previous_end = nullptr;
  for (std::size_t offset = 0; offset <= text.size() && std::ssize(matches) != most;) {
    const auto match = in[1].regex().find(text, offset, budget);
    if (!match) break;
    // An empty match right after another match does not count.
    if (match->end() != previous_end) matches.push_back(Value::of_string(std::string(*match)));
    previous_end = match->end();
    offset = match->end() - text.begin();
    if (match->empty()) offset = next_character(text, offset);
  }
  return Value::of_list(std::move(matches));
}

template <Value (*Apply)(Arguments, Budget&)>
Value with_computed_pattern(Arguments in, Budget& budget) {
  std::vector<Value> compiled(in.begin(), in.end());
  compiled[1] = Regex::compile(in[1].text(), budget);
  return compiled[1].is_error() ? compiled[1] : Apply(compiled, budget);
}

}  // namespace

Library regex_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"matches", Either, {String, Regex}, has_match},
      {"matches", Either, {String, String}, with_computed_pattern<has_match>},
      {"find", Method, {String, Regex}, first_match},
      {"find", Method, {String, String}, with_computed_pattern<first_match>},
      {"findAll", Method, {String, Regex}, all_matches},
      {"findAll", Method, {String, String}, with_computed_pattern<all_matches>},
      {"findAll", Method, {String, Regex, Int}, all_matches},
      {"findAll", Method, {String, String, Int}, with_computed_pattern<all_matches>},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
