#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kube/url.h"

namespace alicorn::webhook {

// Where the API server finds the webhook.
struct Address {
  std::string namespace_name;
  std::string service_name;
  std::optional<kube::ServerUrl> url;  // If set, it is registered in place of the Service.

  // Returns the host names that the webhook's certificate needs.
  std::vector<std::string> hosts() const {
    const std::string service = service_name + "." + namespace_name;
    std::vector<std::string> names = {service + ".svc", service};
    if (url) std::erase_if(names.emplace_back(url->host), [](char c) { return c == '[' || c == ']'; });
    return names;
  }
};

}  // namespace alicorn::webhook
