#pragma once

#include <boost/json/object.hpp>
#include <expected>
#include <stop_token>
#include <string_view>
#include <utility>

#include "kube/client.h"
#include "kube/resource.h"
#include "webhook/setback.h"

namespace alicorn::webhook {

// Reads and writes single objects, and waits for each answer or for `stop`. For any thread but the client's own.
class ObjectStore {
 public:
  using Outcome = std::expected<boost::json::object, Setback>;

  ObjectStore(kube::Client& client, std::stop_token stop) : client_(client), stop_(std::move(stop)) {}

  Outcome get(const kube::Resource& resource) const;
  // An object that does not exist is empty.
  Outcome find(const kube::Resource& resource) const;
  Outcome create(const kube::Resource& resource, const boost::json::object& object) const;
  // It is Raced unless the object's resourceVersion is still the latest.
  Outcome update(const kube::Resource& resource, const boost::json::object& object) const;

 private:
  kube::Response send(kube::Request request) const;

  kube::Client& client_;
  std::stop_token stop_;
};

}  // namespace alicorn::webhook
