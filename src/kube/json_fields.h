#pragma once

#include <boost/json/value.hpp>
#include <string_view>

namespace alicorn::kube {

// The object under a key, made if there is none: Kubernetes omits what is empty.
inline boost::json::object& object_at(boost::json::object& parent, std::string_view key) {
  boost::json::value& field = parent[key];
  return field.is_object() ? field.get_object() : field.emplace_object();
}

}  // namespace alicorn::kube
