#pragma once

#include <string_view>

// The parts of the key "namespace/name" of a namespaced object.
namespace alicorn {

constexpr std::string_view namespace_in(std::string_view key) { return key.substr(0, key.find('/')); }
constexpr std::string_view name_in(std::string_view key) { return key.substr(key.find('/') + 1); }

}  // namespace alicorn
