#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "access/principal.h"
#include "access/reviewer.h"
#include "api/permissions/viewer.h"

// The questions that Kubernetes is asked about a caller. Each may wait for the API server.
namespace alicorn::access {

// Unset if the token is not valid. `peer` is the address that pays for the review.
std::expected<std::optional<Identity>, http::Response> owner_of_token(Reviewer& reviewer, std::string_view token,
                                                                      const std::string& peer);

// The viewer goes on using the reviewer.
std::expected<api::Viewer, http::Response> viewer_for(Reviewer& reviewer, const Identity& identity);

}  // namespace alicorn::access
