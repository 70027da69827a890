#pragma once

#include <absl/strings/str_replace.h>

#include <string>
#include <string_view>

#include "base/escape_controls.h"

namespace alicorn::cli {

// For the content of an element, or the value of an attribute in quotes.
inline std::string html_text(std::string_view text) {
  return absl::StrReplaceAll(escape_controls(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace alicorn::cli
