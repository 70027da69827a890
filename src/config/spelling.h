#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace alicorn {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

// Somebody's text made fit for a message: on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);
std::string printable(std::string_view text);

// The choice that `word` is probably a slip for, if any is close.
std::optional<std::string_view> nearest_spelling(std::string_view word, std::span<const std::string_view> choices);
// The fix for an unknown word: its nearest spelling, or else all the choices.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace alicorn
