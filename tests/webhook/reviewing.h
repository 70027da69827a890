#pragma once

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/read_settings.h"
#include "webhook/review/routes.h"

namespace alicorn::webhook {

// The keys of `settings` lack their "admissionController.".
inline ClusterState cluster_with(const StringMap& settings) {
  ConfigMapData config;
  for (const auto& [key, value] : settings) config.data["admissionController." + key] = value;
  std::vector<std::string> warnings;
  return {.own_namespace = "yunikorn",
          .settings = read_admission_settings(merge_config_maps({}, config).value(), warnings),
          .namespaces = {{"opted-in", {.processed = true, .labelled = true}},
                         {"opted-out", {.processed = false}},
                         {"unlabelled", {.labelled = false}}},
          .class_allows_preemption = {{"precious", false}}};
}

inline http::Response post(const ClusterState& cluster, std::string_view path, const std::string& body,
                           const std::string& type = "application/json") {
  spdlog::set_level(spdlog::level::err);  // Each refusal is logged.
  return review_routes([&cluster] { return std::make_shared<const ClusterState>(cluster); })(
      {.method = "POST", .target = std::string(path), .headers = {{"Content-Type", type}}, .body = body});
}

// Objects are JSON text. With an old one the write is an update.
inline std::string review_of(std::string_view kind, std::string_view namespace_name, const User& requester,
                             std::string_view object, std::string_view old_object) {
  const boost::json::object user = {{"username", requester.name},
                                    {"groups", boost::json::array(requester.groups.begin(), requester.groups.end())}};
  return fmt::format(
      R"({{"request":{{"uid":"u-1","kind":{{"kind":"{}"}},"namespace":"{}","userInfo":{},"object":{},"oldObject":{}}}}})",
      kind, namespace_name, boost::json::serialize(user), object, old_object.empty() ? "null" : old_object);
}

inline boost::json::object verdict_in(const http::Response& response) {
  return boost::json::parse(response.body).at("response").as_object();
}

inline std::string text_of(const boost::json::value& value) { return value.as_string().c_str(); }

// Empty if the write is allowed.
inline std::string refusal_in(const boost::json::object& verdict) {
  return verdict.at("allowed").as_bool() ? "" : text_of(verdict.at("status").at("message"));
}

// Throws where the API server would fail: a path's parent must exist.
inline boost::json::value patched(boost::json::value object, const boost::json::object& verdict) {
  if (!verdict.contains("patch")) return object;
  std::string text;
  absl::Base64Unescape(text_of(verdict.at("patch")), &text);
  const boost::json::value steps = boost::json::parse(text);
  for (const boost::json::value& step : steps.as_array()) {
    const std::string path = text_of(step.at("path"));
    const std::size_t last = path.rfind('/');
    object.at_pointer(path.substr(0, last)).as_object()[path.substr(last + 1)] = step.at("value");
  }
  return object;
}

}  // namespace alicorn::webhook
