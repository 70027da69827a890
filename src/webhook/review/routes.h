#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "http/message.h"
#include "webhook/review/cluster_state.h"

namespace alicorn::webhook {

constexpr std::string_view kMutatePath = "/mutate";
constexpr std::string_view kValidatePath = "/validate-conf";
constexpr std::string_view kVerifyUserPath = "/verify-user";

// Answers AdmissionReviews. `cluster` is called on several threads at once.
http::Handler review_routes(const std::function<std::shared_ptr<const ClusterState>()>& cluster);

// Answers /health, and returns nullopt for any other path.
std::optional<http::Response> answer_probe(const http::Request& request);

}  // namespace alicorn::webhook
