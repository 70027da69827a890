#include "daemon/usage/config_map_client.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <chrono>
#include <memory>
#include <utility>

#include "json/document.h"
#include "kube/send_and_wait.h"
#include "kube/status.h"
#include "usage/store_label.h"

namespace alicorn::usage {
namespace {

constexpr Duration kLongestStoreCall = std::chrono::seconds(15);
constexpr Duration kTimeToArrive = std::chrono::seconds(1);

bool is_same(const std::string& a, const std::string& b) { return a == b; }
bool is_same(const Packed& a, const Packed& b) { return a == b || *a == *b; }

std::string wire_text(const std::string& text) { return text; }
std::string wire_text(const Packed& file) { return absl::Base64Escape(*file); }

template <typename Value>
boost::json::object merge_patch(const SortedMap<Value>& known, const SortedMap<Value>& wanted) {
  boost::json::object changes;
  for (const auto& [key, value] : known) {
    if (!wanted.contains(key)) changes[key] = nullptr;
  }
  for (const auto& [key, value] : wanted) {
    const Value* before = find_value(known, key);
    if (before == nullptr || !is_same(*before, value)) changes[key] = wire_text(value);
  }
  return changes;
}

OrStoreError<StoredMap> read_config_map(const kube::Response& response) {
  const JsonDocument object(response.body);
  StoredMap map = {object["metadata"]["resourceVersion"].string(), {.texts = object["data"].string_map()}};
  bool is_whole = !map.resource_version.empty();
  for (const auto [key, encoded] : object["binaryData"].fields()) {
    std::string bytes;
    is_whole = absl::Base64Unescape(encoded.string(), &bytes) && is_whole;
    map.content.files.emplace(key, std::make_shared<const std::string>(std::move(bytes)));
  }
  if (is_whole) return map;
  return std::unexpected(StoreError{.message = "An answer is not a ConfigMap. Check the API server's address."});
}

}  // namespace

bool Content::operator==(const Content& other) const {
  return texts == other.texts && std::ranges::equal(files, other.files, [](const auto& a, const auto& b) {
           return a.first == b.first && is_same(a.second, b.second);
         });
}

ConfigMapClient::ConfigMapClient(kube::Client& client, std::string namespace_name, WriteLimit write_limit,
                                 std::stop_token stop)
    : client_(client),
      namespace_name_(std::move(namespace_name)),
      write_limit_(std::move(write_limit)),
      stop_(std::move(stop)) {}

OrStoreError<StoredMap> ConfigMapClient::get(const std::string& name) const {
  const kube::Response response = send(name, {});
  if (response.status == kube::status::kNotFound) return StoredMap();
  if (!response.ok()) return std::unexpected(error_of("read", name, response));
  return read_config_map(response);
}

OrStoreError<void> ConfigMapClient::replace(const std::string& name, StoredMap& known, Content wanted) const {
  if (known.resource_version.empty()) {
    // RBAC can limit a create to a name only if it comes as an apply. That has no precondition, so it brings no data.
    const boost::json::object blank = {{"apiVersion", "v1"},
                                       {"kind", "ConfigMap"},
                                       {"metadata", {{"name", name}, {"labels", {{kStoreLabel, "true"}}}}}};
    const auto made = patch(name, {.query = {{"fieldManager", "alicorn"}},
                                   .content_type = "application/apply-patch+yaml",
                                   .body = boost::json::serialize(blank)});
    if (!made) return std::unexpected(made.error());
    if (!made->content.empty()) {
      return std::unexpected(StoreError{StoreError::Kind::Conflict, describe(name) + " has another writer."});
    }
    known = *made;
  }
  const boost::json::object changes = {
      {"metadata", {{"resourceVersion", known.resource_version}, {"labels", {{kStoreLabel, "true"}}}}},
      {"data", merge_patch(known.content.texts, wanted.texts)},
      {"binaryData", merge_patch(known.content.files, wanted.files)}};
  const auto written =
      patch(name, {.content_type = "application/merge-patch+json", .body = boost::json::serialize(changes)});
  if (!written) return std::unexpected(written.error());
  known = {written->resource_version, std::move(wanted)};
  return {};
}

std::string ConfigMapClient::describe(std::string_view name) const {
  return fmt::format("The ConfigMap {}/{}", namespace_name_, name);
}

OrStoreError<StoredMap> ConfigMapClient::patch(const std::string& name, kube::Request request) const {
  const std::optional<kube::Moment> limit = write_limit_();
  const Duration left = limit ? *limit - std::chrono::steady_clock::now() - kTimeToArrive : Duration();
  if (left < kTimeToArrive) return std::unexpected(StoreError{StoreError::Kind::NotLeading});
  request.method = "PATCH";
  request.server_timeout = std::chrono::floor<std::chrono::milliseconds>(std::min(left, kLongestStoreCall));
  request.longest_wait = kTimeToArrive;
  const kube::Response response = send(name, std::move(request));
  if (!response.ok()) return std::unexpected(error_of("write", name, response));
  return read_config_map(response);
}

kube::Response ConfigMapClient::send(const std::string& name, kube::Request request) const {
  request.connection = "usage";
  request.path = fmt::format("/api/v1/namespaces/{}/configmaps/{}", namespace_name_, name);
  request.deadline = kLongestStoreCall + kTimeToArrive;
  return std::move(kube::send_and_wait(client_, {std::move(request)}, stop_).front());
}

StoreError ConfigMapClient::error_of(std::string_view verb, const std::string& name,
                                     const kube::Response& response) const {
  std::string cause = kube::describe(response);
  if (cause.ends_with('.')) cause.pop_back();
  StoreError error = {.message =
                          fmt::format("Could not {} the ConfigMap {}/{}: {}.", verb, namespace_name_, name, cause)};
  if (response.status == kube::status::kConflict || response.status == kube::status::kNotFound) {
    error.kind = StoreError::Kind::Conflict;
  } else if (response.status == kube::status::kForbidden) {
    error.kind = StoreError::Kind::Forbidden;
    error.message += " Allow get, create and patch on the ConfigMaps alicorn-usage*, as the chart's Role does.";
  }
  return error;
}

}  // namespace alicorn::usage
