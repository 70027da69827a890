#include "json/to_value.h"

namespace alicorn {

boost::json::value to_value(Json json) {
  if (!json) return nullptr;
  if (json.is_object()) {
    boost::json::object object;
    for (const auto [key, value] : json.fields()) object[key] = to_value(value);
    return object;
  }
  if (json.is_array()) {
    boost::json::array array;
    for (const Json item : json.items()) array.push_back(to_value(item));
    return array;
  }
  if (json.is_text()) return boost::json::string(json.text());
  if (json.is_bool()) return json.is_true();
  if (json.is_integer()) return json.integer();
  if (json.element().is_uint64()) return json.element().get_uint64().value();
  return json.number();
}

}  // namespace alicorn
