#pragma once

#include <memory>
#include <string>
#include <utility>

#include "cli/client/options.h"
#include "cli/client/remote.h"
#include "cli/reports/json.h"

namespace alicorn::cli {

inline std::string in_partition(const std::string& path) { return "/ws/v1/partition/default" + path; }

// The scheduler's REST API, at its own address or through the API server.
class Scheduler {
 public:
  static OrError<Scheduler> find(const ClientOptions& options);
  static OrError<Scheduler> at_address(const std::string& url);
  // Looks for the namespace if it is empty.
  static OrError<Scheduler> behind(const std::shared_ptr<Remote>& api_server, const std::string& namespace_name);

  std::string address() const;

  OrError<Json> get(const std::string& path, const kube::Query& query = {}) const;
  // Absent if the scheduler does not know the object that the path names.
  OrError<Json> look_up(const std::string& path) const;
  // Returns when the reader or the scheduler ends the stream.
  OrError<void> stream(const std::string& path, const kube::Query& query, const Remote::Reader& reader) const;

 private:
  Scheduler(std::shared_ptr<Remote> remote, std::string namespace_name)
      : remote_(std::move(remote)), namespace_name_(std::move(namespace_name)) {}

  bool is_proxied() const { return !namespace_name_.empty(); }
  std::string prefix() const;
  OrError<Json> body_of(const std::string& path, const kube::Response& response) const;
  std::string error_of(const std::string& path, const kube::Response& response) const;

  std::shared_ptr<Remote> remote_;
  std::string namespace_name_;
};

}  // namespace alicorn::cli
