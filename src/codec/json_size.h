#pragma once

#include <algorithm>
#include <cstddef>

#include "base/limits.h"
#include "json/json.h"

namespace alicorn::codec {

// How many values a part of an object has at any depth, and how long its longest key or string is.
struct JsonSize {
  std::size_t values = 0;
  std::size_t longest = 0;

  void add(Json json) {
    ++values;
    longest = std::max(longest, json.text().size());
    for (const Json item : json.items()) add(item);
    for (const auto [key, value] : json.fields()) {
      longest = std::max(longest, key.size());
      add(value);
    }
  }
};

// A text that is longer than a name may be also fails this.
inline bool has_at_most(Json json, std::size_t most_values) {
  JsonSize size;
  size.add(json);
  return size.values <= most_values && size.longest <= limits::kNameBytes;
}

}  // namespace alicorn::codec
