#pragma once

#include <expected>
#include <optional>
#include <stop_token>
#include <string>

#include "base/time.h"
#include "kube/access.h"

namespace alicorn::kube {

// What an Identity comes to at one moment.
struct Credentials {
  NameValues headers;
  std::string certificate;  // This and the key are PEM.
  std::string key;
  std::optional<Duration> good_for;  // Unset means until the server refuses them.
};

// Reads files or runs the plugin, so it may block. An error names the cause and the fix, and never a secret.
std::expected<Credentials, std::string> fetch_credentials(const Identity& identity, const std::stop_token& stop);

}  // namespace alicorn::kube
