#pragma once

#include <expected>
#include <optional>
#include <stop_token>
#include <string>

#include "base/time.h"
#include "kube/access.h"

namespace alicorn::kube {

// The credentials that an Identity yields at one moment.
struct Credentials {
  NameValues headers;
  std::string certificate;  // The certificate and the key are PEM.
  std::string key;
  std::optional<Duration> good_for;  // If unset, they are used until the server refuses them.
};

// Reads files or runs the plugin, so it may block. An error names the cause and the fix, and never a secret.
std::expected<Credentials, std::string> fetch_credentials(const Identity& identity, const std::stop_token& stop);

}  // namespace alicorn::kube
