#include "http/listen_address.h"

#include <fmt/core.h>

#include <charconv>
#include <cstddef>
#include <system_error>

namespace alicorn::http {

std::expected<ListenAddress, std::string> parse_listen_address(std::string_view text) {
  if (text.contains("://")) return std::unexpected("It is a URL, not an address.");
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) return std::unexpected("It has no colon before a port.");

  std::string_view host = text.substr(0, colon);
  if (host.size() > 2 && host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find_first_of(":[]") != std::string_view::npos) {
    return std::unexpected("An IPv6 address needs one pair of brackets around it.");
  }

  ListenAddress address = {.host = std::string(host)};
  const std::string_view port = text.substr(colon + 1);
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (error != std::errc{} || end != port.data() + port.size()) {
    return std::unexpected(fmt::format("Its port \"{}\" is not a number from 0 to 65535.", port));
  }
  return address;
}

std::string to_string(const ListenAddress& address) {
  if (address.host.contains(':')) return fmt::format("[{}]:{}", address.host, address.port);
  return fmt::format("{}:{}", address.host, address.port);
}

}  // namespace alicorn::http
