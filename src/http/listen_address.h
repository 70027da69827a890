#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

namespace alicorn::http {

struct ListenAddress {
  std::string host;        // A name or an IP address, without brackets. Empty means all interfaces.
  std::uint16_t port = 0;  // 0 lets the system choose.

  bool operator==(const ListenAddress&) const = default;
};

// Reads "127.0.0.1:9080", "[::1]:9080" or ":9080". An error is a sentence that names the cause.
std::expected<ListenAddress, std::string> parse_listen_address(std::string_view text);

std::string to_string(const ListenAddress& address);

}  // namespace alicorn::http
