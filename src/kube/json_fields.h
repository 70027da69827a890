#pragma once

#include <boost/json/value.hpp>
#include <string_view>

namespace alicorn::kube {

// Returns the object under a key, and creates it if there is none, since Kubernetes omits what is empty.
inline boost::json::object& object_at(boost::json::object& parent, std::string_view key) {
  boost::json::value& field = parent[key];
  return field.is_object() ? field.get_object() : field.emplace_object();
}

}  // namespace alicorn::kube
