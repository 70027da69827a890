#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/sorted_map.h"
#include "config/configuration.h"
#include "config/problems.h"

namespace alicorn {

// A ConfigMap as a manifest or Helm values describe it.
struct WrappedMap {
  struct Place {
    int line = 0;
    bool literal = false;  // The value is a literal block that starts on the next line.
  };

  ConfigMapData content;
  SortedMap<Place> places;  // By key. An entry of binaryData is there with and without its .gz.
  bool given = false;       // The file describes this ConfigMap, even if only as empty.
};

struct WrappedMaps {
  WrappedMap defaults;
  WrappedMap overrides;

  WrappedMap::Place place_of(std::string_view config_map, std::string_view key) const;
};

// Puts blank lines in place of the text above a literal block that follows `line`. That makes every line number right,
// including those inside messages.
std::string with_lines_of_file(std::string_view block, int line);

// Whether the text is manifests or Helm values.
bool is_wrapper(std::string_view text);

// The FormReader of queue files, manifests and Helm values. It reads into the queue files that are literal blocks.
std::size_t read_any_form(std::string_view text, Problems& problems);

// Returns nullopt, and reports nothing, if the text is neither manifests nor Helm values.
std::optional<WrappedMaps> unwrap(std::string_view text, Problems& errors, Problems& warnings);

}  // namespace alicorn
