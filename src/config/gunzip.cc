#include "config/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "base/check.h"

namespace alicorn {

std::expected<std::string, GunzipError> gunzip(std::string_view packed, std::size_t max_bytes) {
  constexpr int kGzipOnly = 16 + MAX_WBITS;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  check(inflateInit2(&stream, kGzipOnly) == Z_OK, "there is memory for zlib");
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end_stream(&stream, inflateEnd);

  std::string unpacked;
  std::array<char, 16384> chunk{};
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) return std::unexpected(GunzipError::Corrupt);
    unpacked.append(chunk.data(), chunk.size() - stream.avail_out);
    if (unpacked.size() > max_bytes) return std::unexpected(GunzipError::TooLarge);
    if (status == Z_STREAM_END) {
      if (stream.avail_in == 0) return unpacked;
      inflateReset(&stream);  // Concatenated gzip files read as one file.
    }
  }
}

}  // namespace alicorn
