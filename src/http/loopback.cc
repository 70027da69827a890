#include "http/loopback.h"

#include <fmt/core.h>

#include <boost/asio/ip/address.hpp>
#include <boost/url/authority_view.hpp>

#include "http/text.h"

namespace alicorn::http {
namespace {

bool names_loopback(std::string_view host_header) {
  const auto authority = boost::urls::parse_authority(host_header);
  return authority && !authority->has_userinfo() && is_loopback(authority->host_address());
}

}  // namespace

bool is_loopback(std::string_view host) {
  namespace ip = boost::asio::ip;
  boost::system::error_code not_an_address;
  const ip::address address = ip::make_address(std::string(host), not_an_address);
  if (not_an_address) return equal_ignoring_case(host, "localhost");
  // A port that listens on all interfaces sees IPv4 addresses as mapped IPv6 ones.
  const bool mapped = address.is_v6() && address.to_v6().is_v4_mapped();
  return mapped ? ip::make_address_v4(ip::v4_mapped, address.to_v6()).is_loopback() : address.is_loopback();
}

// Both ends must be loopback. A service mesh passes the network's connections on from a loopback address, and with the
// sysctl route_localnet, which kube-proxy sets, a neighbour can connect to a loopback address.
bool is_on_loopback(const Request& request) { return is_loopback(request.local.host) && is_loopback(request.peer); }

std::optional<std::string> sign_of_another_site(const Request& request) {
  // A site that points its own name at 127.0.0.1 is the same origin to the browser, and only Host gives it away.
  const std::string_view host = request.header("Host");
  if (!host.empty() && !names_loopback(host)) {
    return fmt::format("The request came to loopback, but is for the host \"{}\". Use localhost or 127.0.0.1.", host);
  }
  // An image or a script is fetched without an Origin. A link that the user follows is allowed.
  const std::string_view origin = request.header("Origin");
  const bool embedded =
      request.header("Sec-Fetch-Site").ends_with("-site") && request.header("Sec-Fetch-Dest") != "document";
  if (embedded || (!origin.empty() && !equal_ignoring_case(origin, fmt::format("http://{}", host)))) {
    return "The request is from a page of another origin, and none is allowed.";
  }
  return std::nullopt;
}

}  // namespace alicorn::http
