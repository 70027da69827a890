#pragma once

#include <string>
#include <string_view>

namespace alicorn::kube {

// The API server hands some fields on as their author wrote them, such as a claim's opaque parameters, and it accepts
// more than simdjson does. One such object must not stop a list. This respells those values as Go reads them: an
// integer beyond 64 bits as a floating-point number, and broken UTF-8 or half a surrogate pair as U+FFFD.
std::string repaired_json(std::string_view text);

}  // namespace alicorn::kube
