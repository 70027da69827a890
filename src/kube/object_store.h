#pragma once

#include <boost/json/object.hpp>
#include <expected>
#include <stop_token>
#include <string_view>
#include <utility>

#include "kube/client.h"
#include "kube/resource.h"
#include "kube/sync_error.h"

namespace alicorn::kube {

// Reads and writes single objects, and waits for each answer or for `stop`. Call it on any thread but the client's own.
class ObjectStore {
 public:
  using Outcome = std::expected<boost::json::object, SyncError>;

  ObjectStore(Client& client, std::stop_token stop) : client_(client), stop_(std::move(stop)) {}

  Outcome get(const Resource& resource) const;
  // Returns an empty object if it does not exist.
  Outcome find(const Resource& resource) const;
  Outcome create(const Resource& resource, const boost::json::object& object) const;
  // Fails with a Conflict unless the object's resourceVersion is still the latest.
  Outcome update(const Resource& resource, const boost::json::object& object) const;

 private:
  Response send(Request request) const;

  Client& client_;
  std::stop_token stop_;
};

}  // namespace alicorn::kube
