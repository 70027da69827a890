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

  // Takes http and https, and the latter if there is no scheme.
  static std::optional<ServerUrl> parse(const std::string& text);

  std::string text() const;
  bool is_loopback() const;
};

std::string percent_encode(std::string_view text);

}  // namespace alicorn::kube
