#pragma once

#include <cstdint>
#include <optional>

#include "usage/book.h"

namespace alicorn::usage {

enum class StoreState : std::uint8_t {
  None,  // A standby, a shadow or the demo.
  Loading,
  Working,
  Failing,
  Forbidden,
  Newer,  // It has a format that this version does not know.
};

struct StoreStatus {
  StoreState state = StoreState::None;
  std::optional<Instant> stored_through;
};

// A book, and how much of it would outlast a restart.
struct Reading {
  Book book;
  StoreStatus store;
  NameSet listed;      // The resources that nodes have.
  NameSet namespaces;  // Those that exist.
};

}  // namespace alicorn::usage
