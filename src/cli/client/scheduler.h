#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "cli/client/options.h"
#include "cli/client/remote.h"
#include "json/document.h"

namespace alicorn::cli {

inline std::string in_partition(const std::string& path) { return "/ws/v1/partition/default" + path; }

// The scheduler's REST API: at its own address, or through the API server's APIService or service proxy.
class Scheduler {
 public:
  static OrError<Scheduler> find(const ClientOptions& options);
  static OrError<Scheduler> at_address(const std::string& url);
  // `namespace_name` is the namespace of the scheduler's Service. If it is empty, the Service is looked for.
  static OrError<Scheduler> behind(const std::shared_ptr<Remote>& api_server, const std::string& namespace_name);

  std::string address() const;
  const kube::ClusterAccess& access() const { return remote_->access(); }
  // What goes before the path of a route.
  std::string prefix() const;
  // Through the APIService, the scheduler learns the caller's identity.
  bool is_aggregated() const { return access_path_ == AccessPath::ApiService; }
  // Returns the path of one of YuniKorn's lists, such as "/queues", limited to what the caller may see.
  std::string list_path(const std::string& list) const {
    return is_aggregated() ? "/api/v1/visible" + list : in_partition(list);
  }

  OrError<JsonDocument> get(const std::string& path, const kube::Query& query = {}) const;
  // The document is empty if the scheduler does not know the object that the path names.
  OrError<JsonDocument> look_up(const std::string& path) const;
  // The document is empty if the scheduler is YuniKorn or an earlier release, and lacks the route or a parameter.
  OrError<JsonDocument> get_if_served(const std::string& path, const kube::Query& query) const;
  // Returns when the reader or the scheduler ends the stream.
  OrError<void> stream(const std::string& path, const kube::Query& query, const Remote::Reader& reader) const;

 private:
  enum class AccessPath : std::uint8_t { Direct, ApiService, ServiceProxy };

  Scheduler(std::shared_ptr<Remote> remote, AccessPath access_path, std::string namespace_name = "")
      : remote_(std::move(remote)), access_path_(access_path), namespace_name_(std::move(namespace_name)) {}

  // Prints the reply's warning on standard error, unless the last reply had the same.
  kube::Response fetch(const std::string& path, const kube::Query& query = {}) const;
  OrError<JsonDocument> body_of(const std::string& path, const kube::Response& response) const;
  std::string error_of(const std::string& path, const kube::Response& response) const;

  std::shared_ptr<Remote> remote_;
  AccessPath access_path_;
  std::string namespace_name_;  // The Service's namespace.
  mutable std::string last_warning_;
};

}  // namespace alicorn::cli
