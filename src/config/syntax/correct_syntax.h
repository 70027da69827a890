#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "config/problems.h"

// A YAML parser stops where the text no longer makes sense, which is often below the mistake. To find the mistake, we
// try small edits near that place, and keep the one after which the file reads best.
namespace alicorn {

// Reports what is wrong with the form of a text. Returns the bytes that it has read, with aliases written out.
using FormReader = std::size_t (*)(std::string_view text, Problems& problems);

// Reports each missing colon, comma, bracket, quote or dash, and each wrong indent, at its own line. Returns the text
// with those corrected and its line numbers unchanged, so that the rest can be checked. Returns nullopt if it finds
// none. The work is bounded, so it finds fewer in a large file, and none in one that is too large for a ConfigMap.
std::optional<std::string> correct_syntax(std::string_view text, FormReader read, Problems& problems);

}  // namespace alicorn
