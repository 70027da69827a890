#pragma once

#include <cstdint>

namespace alicorn {

// Names one attempt at one write. Never used twice.
enum class WriteId : std::uint64_t {};

enum class WriteOutcome : std::uint8_t {
  Landed,     // 2xx.
  Overtaken,  // 404 or 409: the object is not as we knew it, and the watch will say how.
  Refused,    // Any other 4xx: not carried out, and a repeat would fare no better for now.
  NotTried,   // 401, 429, or never sent: not carried out, through no fault of its own.
  Unclear,    // 5xx, a time-out or a broken connection: it may have landed, or may still land.
};

}  // namespace alicorn
