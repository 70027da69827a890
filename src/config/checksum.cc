#include "config/checksum.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

namespace alicorn {

std::string queue_file_checksum(std::string_view text) {
  constexpr std::string_view kMarker = "checksum: ";
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  std::string hashed(text);
  if (const auto start = text.find(kMarker); start != std::string_view::npos) {
    std::string_view entry = text.substr(start);
    entry = entry.substr(0, entry.find(kMarker, kMarker.size()));
    entry = entry.substr(0, entry.find_last_not_of('\n') + 1);
    hashed = absl::StrReplaceAll(hashed, {{std::string(entry.substr(0, kMarker.size() + 2 * digest.size())), ""}});
  }
  SHA256(reinterpret_cast<const unsigned char*>(hashed.data()), hashed.size(), digest.data());
  return fmt::format("{:02X}", fmt::join(digest, ""));
}

}  // namespace alicorn
