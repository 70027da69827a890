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

// Finds the principal of a request without TLS, whose identity headers are never trusted. `is_open` is the setting
// alicorn.rest.anonymous.
std::expected<Principal, http::Response> principal_on_plain_port(const http::Request& request, bool is_open);

// Reads the identity that the API server states for its client. Anybody can send these headers, so check the
// certificate first. Before Kubernetes 1.32 the API server passes on a client's own X-Remote-Uid.
std::optional<Identity> identity_from_front_proxy(const http::Request& request, bool trusts_uid);

// The format is that of the user in a TokenReview's status. A standby also uses it to pass an identity to the leader.
std::string to_json(const Identity& identity);
std::optional<Identity> identity_from_json(std::string_view json);

// Returns the tenant whose share of the server a user's requests count against. A tenant can create any number of
// service accounts, so all those of one namespace count as one tenant.
std::string tenant_of(std::string_view user);

}  // namespace alicorn::access
