#include "kube/object_store.h"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <chrono>
#include <string>

#include "kube/send_and_wait.h"

namespace alicorn::kube {
namespace {

constexpr Duration kLongestCall = std::chrono::seconds(15);

std::string path_of(const Resource& resource) { return resource.collection_path() + "/" + resource.name; }

ObjectStore::Outcome outcome_of(std::string_view verb, const Resource& resource, const Response& response) {
  if (!response.ok()) return std::unexpected(sync_error_of(verb, resource, response));
  boost::json::error_code ignored;
  boost::json::value parsed = boost::json::parse(response.body, ignored);
  if (parsed.is_object()) return std::move(parsed.get_object());
  return std::unexpected(SyncError{
      .message = fmt::format("The answer about {} is not JSON. Check the API server's address.", resource.label())});
}

}  // namespace

ObjectStore::Outcome ObjectStore::get(const Resource& resource) const {
  return outcome_of("get", resource, send({.path = path_of(resource)}));
}

ObjectStore::Outcome ObjectStore::find(const Resource& resource) const {
  const Response response = send({.path = path_of(resource)});
  if (response.status == status::kNotFound) return boost::json::object();
  return outcome_of("get", resource, response);
}

ObjectStore::Outcome ObjectStore::create(const Resource& resource, const boost::json::object& object) const {
  return outcome_of(
      "create", resource,
      send({.method = "POST", .path = resource.collection_path(), .body = boost::json::serialize(object)}));
}

ObjectStore::Outcome ObjectStore::update(const Resource& resource, const boost::json::object& object) const {
  return outcome_of("update", resource,
                    send({.method = "PUT", .path = path_of(resource), .body = boost::json::serialize(object)}));
}

Response ObjectStore::send(Request request) const {
  request.connection = "objects";
  request.deadline = kLongestCall;
  if (!request.body.empty()) request.content_type = "application/json";
  return std::move(send_and_wait(client_, {std::move(request)}, stop_).front());
}

}  // namespace alicorn::kube
