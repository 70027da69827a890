#include "http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/check.h"
#include "http/text.h"

namespace alicorn::http {
namespace {

constexpr std::size_t kSmallestCompressedBody = 1400;

class Deflater {
 public:
  Deflater() {
    constexpr int kGzipFraming = 16;
    constexpr int kDefaultMemoryLevel = 8;
    // This uses the quickest level, since the processor is shared with scheduling.
    check(deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipFraming, kDefaultMemoryLevel,
                       Z_DEFAULT_STRATEGY) == Z_OK,
          "zlib could not start");
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  void feed(std::string_view plain, int flush, std::string& out) {
    stream_.next_in = reinterpret_cast<const Bytef*>(plain.data());
    stream_.avail_in = static_cast<uInt>(plain.size());
    for (bool filled = true; filled; filled = stream_.avail_out == 0) {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = static_cast<uInt>(buffer_.size());
      deflate(&stream_, flush);
      out.append(buffer_.data(), buffer_.size() - stream_.avail_out);
    }
  }

 private:
  z_stream stream_ = {};
  std::array<char, std::size_t{16} << 10> buffer_ = {};
};

bool is_zero_weight(std::string_view parameter) {
  return equal_ignoring_case(parameter.substr(0, 3), "q=0") &&
         parameter.find_first_not_of(".0", 3) == std::string_view::npos;
}

bool is_encoded(const Response& response) {
  return std::ranges::any_of(response.headers,
                             [](const auto& header) { return equal_ignoring_case(header.first, "Content-Encoding"); });
}

}  // namespace

bool accepts_gzip(std::string_view accept_encoding) {
  std::string codings(accept_encoding);
  std::erase_if(codings, [](char c) { return c == ' ' || c == '\t'; });
  return std::ranges::any_of(split(codings, ','), [](std::string_view coding) {
    const std::vector<std::string_view> parts = split(coding, ';');
    return !parts.empty() && equal_ignoring_case(parts.front(), "gzip") && std::ranges::none_of(parts, is_zero_weight);
  });
}

void compress(Response& response) {
  if (response.when_ready || is_encoded(response)) return;
  response.fill_chunk();
  if (response.body.size() < kSmallestCompressedBody) return;
  response.headers.emplace_back("Content-Encoding", "gzip");
  response.headers.emplace_back("Vary", "Accept-Encoding");

  Response plain = {.body = std::exchange(response.body, {}), .rest = std::exchange(response.rest, nullptr)};
  response.rest = [plain = std::move(plain), deflater = std::make_shared<Deflater>()](std::string& out) mutable {
    plain.fill_chunk();
    deflater->feed(plain.body, plain.rest ? Z_NO_FLUSH : Z_FINISH, out);
    plain.body.clear();
    return plain.rest != nullptr;
  };
}

}  // namespace alicorn::http
