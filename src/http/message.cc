#include "http/message.h"

#include <cstddef>

#include "http/text.h"

namespace alicorn::http {

std::string_view Request::header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (equal_ignoring_case(key, name)) return value;
  }
  return {};
}

void Response::fill_chunk() {
  constexpr std::size_t kChunkBytes = std::size_t{64} << 10;
  while (rest && body.size() < kChunkBytes) {
    const std::size_t before = body.size();
    if (!rest(body)) rest = nullptr;
    if (when_ready && body.size() == before) return;
  }
}

Response text_response(Status status, std::string_view line) {
  return {.status = status,
          .headers = {{"Content-Type", "text/plain; charset=utf-8"}, {"X-Content-Type-Options", "nosniff"}},
          .body = std::string(line) + '\n'};
}

}  // namespace alicorn::http
