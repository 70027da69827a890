#include <absl/strings/escaping.h>
#include <spdlog/spdlog.h>

#include <memory>
#include <string>
#include <vector>

#include "base/check.h"
#include "config/read_settings.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "json/json.h"
#include "webhook/review/routes.h"

namespace alicorn::fuzz {
namespace {

http::Handler quiet_review_routes() {
  spdlog::set_level(spdlog::level::off);
  std::vector<std::string> warnings;
  auto cluster = std::make_shared<const webhook::ClusterState>(
      webhook::ClusterState{.own_namespace = "yunikorn",
                            .settings = read_admission_settings({}, warnings),
                            .namespaces = {{"opted-out", {.processed = false}}},
                            .class_allows_preemption = {{"precious", false}}});
  return webhook::review_routes([cluster] { return cluster; });
}

bool is_patch(const simdjson::dom::element& root) {
  for (const Json step : Json(root).items()) {
    if (!step["path"].text().starts_with('/') || !step["value"]) return false;
  }
  return root.is_array();
}

// Says whether the write is allowed.
bool check_verdict(Json verdict, std::string_view asked_uid) {
  const bool allowed = verdict["allowed"].is_true();
  check(allowed || is_message(verdict["status"]["message"].text()), "a refusal has a message");
  check(!allowed || verdict["uid"].text() == asked_uid, "an answer has its question's UID");
  if (const Json encoded = verdict["patch"]) {
    std::string patch;
    check(allowed, "a refusal has no patch");
    check(absl::Base64Unescape(encoded.string(), &patch) && decode_json(patch, is_patch) == true,
          "a patch is JSON Patch");
  }
  return allowed;
}

}  // namespace

bool feed_review(std::string_view input) {
  if (input.empty()) return false;  // HTTP refuses it.
  static const http::Handler routes = quiet_review_routes();
  const std::string uid = Json::embedded(input)["request"]["uid"].string();
  bool allowed = true;
  for (const std::string_view path : {webhook::kMutatePath, webhook::kValidatePath, webhook::kVerifyUserPath}) {
    const http::Response answer = routes({.method = "POST",
                                          .target = std::string(path),
                                          .headers = {{"Content-Type", "application/json"}},
                                          .body = std::string(input)});
    const auto verdict =
        decode_json(answer.body, [&](const auto& root) { return check_verdict(Json(root)["response"], uid); });
    check(verdict.has_value(), "an answer is JSON");
    allowed = allowed && *verdict;
  }
  return allowed;
}

}  // namespace alicorn::fuzz
