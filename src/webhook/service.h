#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "config/settings.h"
#include "http/listen_address.h"
#include "kube/access.h"
#include "kube/url.h"

namespace alicorn::webhook {

// The running webhook, on threads of its own. It lists what reviews need, opens its port, and registers itself. From
// then on it retries after any error. It never unregisters, since other replicas may go on.
class Service {
 public:
  struct Options {
    kube::ClusterAccess access;
    std::string namespace_name;
    http::ListenAddress listen;
    std::optional<kube::ServerUrl> url;  // If set, it is registered in place of the Service.
  };

  // The handlers are called on the service's threads.
  struct Handlers {
    std::function<void(const LogLevels&)> on_log_levels;
    std::function<void(const std::string&)> on_cannot_start;  // Called at most once, with the cause and the fix.
  };

  static std::unique_ptr<Service> start(Options options, Handlers handlers);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  virtual ~Service() = default;

  // Checks the Secret and the registrations now, and issues a new server certificate. Thread-safe.
  virtual void renew() = 0;

 protected:
  Service() = default;
};

}  // namespace alicorn::webhook
