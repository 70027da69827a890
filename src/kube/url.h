#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace alicorn::kube {

struct ServerUrl {
  bool tls = true;
  std::string host;  // An IPv6 address keeps its brackets.
  std::string port;
  std::string prefix;  // Empty, or a path without a trailing slash.

  // Accepts http and https. A URL without a scheme is https.
  static std::optional<ServerUrl> parse(const std::string& text);

  std::string text() const;
  bool is_loopback() const;
};

std::string percent_encode(std::string_view text);

}  // namespace alicorn::kube
