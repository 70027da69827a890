#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "model/history.h"

// The stored form of the engine's history. docs/usage.md describes it.
namespace alicorn::usage {

constexpr std::size_t kMostHistoryBytes = 768UZ << 10;

// What does not fit is left out: first from the namespaces and queues with the most rows, then from the lists' ends.
std::string pack_history(History history);
std::optional<History> unpack_history(std::string_view packed);

}  // namespace alicorn::usage
