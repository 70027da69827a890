#pragma once

#include <expected>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "http/message.h"

// Who has sent a request.
namespace alicorn::access {

// A user, as Kubernetes knows one.
struct Identity {
  std::string user;
  std::string uid;
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::string>> extra;

  bool operator==(const Identity&) const = default;
};

struct Anonymous {
  bool operator==(const Anonymous&) const = default;
};
struct Unrestricted {
  bool operator==(const Unrestricted&) const = default;
};
using Principal = std::variant<Anonymous, Unrestricted, Identity>;

// For a request without TLS, where no header counts. `is_open` is the setting alicorn.rest.anonymous.
std::expected<Principal, http::Response> principal_on_plain_port(const http::Request& request, bool is_open);

// What the API server says of its client. Anybody can send these headers, so first check the certificate. Before
// Kubernetes 1.32 it passes a client's own X-Remote-Uid on.
std::optional<Identity> identity_from_front_proxy(const http::Request& request, bool trusts_uid);

// As in the status of a TokenReview, which is also how a standby tells the leader.
std::string to_json(const Identity& identity);
std::optional<Identity> identity_from_json(std::string_view json);

// Whose share an identity uses. A tenant can make any number of service accounts, so those of a namespace have one.
std::string tenant_of(std::string_view user);

}  // namespace alicorn::access
