#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "access/principal.h"
#include "access/reviewer.h"
#include "api/permissions/viewer.h"

// The checks that Kubernetes makes of a caller for us. Each function may wait for the API server.
namespace alicorn::access {

// Returns nullopt if the token is not valid. The review counts against the rate limit of the address `peer`.
std::expected<std::optional<Identity>, http::Response> owner_of_token(Reviewer& reviewer, std::string_view token,
                                                                      const std::string& peer);

// The returned viewer keeps a reference to the reviewer, which must outlive it.
std::expected<api::Viewer, http::Response> viewer_for(Reviewer& reviewer, const Identity& identity);

}  // namespace alicorn::access
