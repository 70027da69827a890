#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace alicorn {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

// Makes a user's text fit for a message: on one line, and truncated if it is long.
std::string in_quotes(std::string_view text);
std::string printable(std::string_view text);

// Returns the choice that `word` is probably a typo for, if any is close.
std::optional<std::string_view> nearest_spelling(std::string_view word, std::span<const std::string_view> choices);
// The fix for an unknown word: its nearest spelling, or else all the choices.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace alicorn
