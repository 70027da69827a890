#include "webhook/object_store.h"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace alicorn::webhook {
namespace {

constexpr Duration kLongestCall = std::chrono::seconds(15);

std::string path_of(const kube::Resource& resource) { return resource.collection_path() + "/" + resource.name; }

ObjectStore::Outcome outcome_of(std::string_view verb, const kube::Resource& resource, const kube::Response& response) {
  if (!response.ok()) return std::unexpected(setback_of(verb, resource, response));
  boost::json::error_code ignored;
  boost::json::value parsed = boost::json::parse(response.body, ignored);
  if (parsed.is_object()) return std::move(parsed.get_object());
  return std::unexpected(Setback{
      .message = fmt::format("The answer about {} is not JSON. Check the API server's address.", resource.label())});
}

}  // namespace

ObjectStore::Outcome ObjectStore::get(const kube::Resource& resource) const {
  return outcome_of("get", resource, send({.path = path_of(resource)}));
}

ObjectStore::Outcome ObjectStore::find(const kube::Resource& resource) const {
  const kube::Response response = send({.path = path_of(resource)});
  if (response.status == kube::status::kNotFound) return boost::json::object();
  return outcome_of("get", resource, response);
}

ObjectStore::Outcome ObjectStore::create(const kube::Resource& resource, const boost::json::object& object) const {
  return outcome_of(
      "create", resource,
      send({.method = "POST", .path = resource.collection_path(), .body = boost::json::serialize(object)}));
}

ObjectStore::Outcome ObjectStore::update(const kube::Resource& resource, const boost::json::object& object) const {
  return outcome_of("update", resource,
                    send({.method = "PUT", .path = path_of(resource), .body = boost::json::serialize(object)}));
}

kube::Response ObjectStore::send(kube::Request request) const {
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable_any filled;
    std::optional<kube::Response> response;
  };
  const auto mailbox = std::make_shared<Mailbox>();
  const auto deliver = [mailbox](kube::Response response) {
    const std::scoped_lock lock(mailbox->mutex);
    mailbox->response = std::move(response);
    mailbox->filled.notify_one();
  };
  request.connection = "upkeep";
  request.deadline = kLongestCall;
  if (!request.body.empty()) request.content_type = "application/json";
  client_.loop().post(
      [&client = client_, request = std::move(request), deliver] { client.send(request, {.on_end = deliver}); });

  std::unique_lock lock(mailbox->mutex);
  if (mailbox->filled.wait(lock, stop_, [&] { return mailbox->response.has_value(); })) return *mailbox->response;
  return {.failure = kube::Failure::Broken, .failure_text = "the webhook is stopping"};
}

}  // namespace alicorn::webhook
