#include "cel/regex.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "cel/limits.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

// RE2 spells out Unicode classes, the cases of a range and counted repeats before its limit on memory applies.
std::uint64_t steps_to_parse_regex(std::string_view pattern) {
  constexpr std::uint64_t kPerByte = 8;
  constexpr std::uint64_t kPerUnicodeClass = 8000;
  constexpr std::uint64_t kPerRepeat = 8;
  constexpr std::uint64_t kMostRepeats = 1000;
  std::uint64_t steps = kPerByte * pattern.size();
  bool may_ignore_case = false;
  for (std::size_t at = 0; at + 1 < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    if (rest.starts_with("(?") && !rest.starts_with("(?:")) may_ignore_case = true;
    if (rest.starts_with("\\p") || rest.starts_with("\\P")) steps += kPerUnicodeClass;
    const bool wide_range = rest[0] == '-' && (rest[1] == '\\' || static_cast<unsigned char>(rest[1]) >= 0x80);
    if (may_ignore_case && wide_range) steps += kPerUnicodeClass;
    if (may_ignore_case && (rest[0] == '-' || rest[0] == '\\' || rest[0] == ':')) steps += 16 * kPerByte;
    if (rest[0] == '{' || rest[0] == ',') {
      std::uint64_t repeats = 0;
      std::from_chars(rest.begin() + 1, rest.end(), repeats);
      steps += kPerRepeat * std::min(repeats, kMostRepeats);
    }
  }
  return steps;
}

// For some patterns, such as a{0,1000}, RE2 takes time in the square of the program's size.
std::uint64_t steps_to_build_regex(std::size_t memory) { return (memory / 4) + ((memory / 256) * (memory / 256)); }

}  // namespace

Value Regex::compile(std::string_view pattern, Budget& budget) {
  const std::uint64_t parsing = steps_to_parse_regex(pattern);
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_capture(true);
  // RE2's caches grow to whatever memory it is allowed, so a small pattern is allowed, and pays for, little.
  for (const std::size_t memory : {limits::kRegexBytes / 16, limits::kRegexBytes / 4, limits::kRegexBytes}) {
    if (!budget.spend(parsing + steps_to_build_regex(memory))) return out_of_steps();
    options.set_max_mem(static_cast<std::int64_t>(memory));
    auto compiled = std::make_shared<const RE2>(re2::StringPiece(pattern.data(), pattern.size()), options);
    if (compiled->ok()) return Value::of_regex(std::make_shared<Regex>(std::move(compiled)));
    if (compiled->error_code() != RE2::ErrorPatternTooLarge) {
      return Value::error(fmt::format("the regular expression {} is invalid", excerpt(pattern)));
    }
  }
  return Value::error(
      fmt::format("the regular expression {} needs more than {} KiB", excerpt(pattern), limits::kRegexBytes / 1024));
}

bool Regex::pay_to_search(std::size_t bytes, Budget& budget) const {
  constexpr int kInstructionsPerStep = 4;
  return budget.spend(bytes + 1, 1 + (compiled_->ProgramSize() / kInstructionsPerStep));
}

bool Regex::occurs_in(std::string_view text, Budget& budget) const {
  return pay_to_search(text.size(), budget) &&
         compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

std::optional<std::string_view> Regex::find(std::string_view text, std::size_t offset, Budget& budget) const {
  re2::StringPiece match;
  if (!pay_to_search(text.size() - offset, budget) ||
      !compiled_->Match({text.data(), text.size()}, offset, text.size(), RE2::UNANCHORED, &match, 1)) {
    return std::nullopt;
  }
  return std::string_view(match.data(), match.size());
}

}  // namespace alicorn::cel
