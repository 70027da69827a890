#pragma once

#include <boost/json/value.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "json/document.h"

// What the stored formats share: gzipped JSON. A reader returns nullopt for what a writer cannot have written.
namespace alicorn::usage {

// No stored text is longer, before it is compressed.
constexpr std::size_t kMostTextBytes = 16UZ << 20;

std::string gzipped(std::string_view text);
// The root is missing unless the bytes are whole.
JsonDocument unpacked_json(std::string_view packed);

// Bytes that are not UTF-8 are replaced, or one name could make a whole day unreadable.
boost::json::string name_json(std::string_view name);
boost::json::object amounts_json(const SortedMap<double>& amounts);
std::optional<SortedMap<double>> read_amounts(Json amounts);
// Times are Unix nanoseconds.
std::optional<Instant> read_time(Json time);

}  // namespace alicorn::usage
