#pragma once

#include <absl/strings/str_replace.h>

#include <string>
#include <string_view>

#include "base/escape_controls.h"

namespace alicorn::cli {

// Escapes text for the content of an element, or for a quoted attribute value.
inline std::string html_text(std::string_view text) {
  return absl::StrReplaceAll(escape_controls(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

}  // namespace alicorn::cli
