#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "base/interned.h"
#include "engine/search/shape.h"

namespace alicorn::engine {

// How some members must be divided among the domains of a node label.
struct Layout {
  enum class Kind : std::uint8_t { Any, InOneDomain, OneInEachDomain, Spread };
  Kind kind = Kind::Any;
  std::string label;
  // Only for a spread, which begins with no pod in any domain.
  std::int64_t max_skew = 0;
  std::size_t domains = 0;

  bool operator==(const Layout&) const = default;
};

// What a unit needs of the nodes at the least, in terms that name no job. Jobs that differ only in their claims or in
// the labels that they select need the same.
struct RoomNeededKey {
  struct Members {
    Size size;
    constraints::NodeFilter filter;
    std::int64_t count = 0;
    Layout layout;

    bool operator==(const Members&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Members& v) {
      return Hash::combine(std::move(hash), v.size, v.filter, v.count, v.layout.kind, v.layout.label);
    }
  };
  absl::InlinedVector<Members, 1> members;

  bool is_of_one_size() const { return members.size() == 1; }
  bool operator==(const RoomNeededKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const RoomNeededKey& key) {
    return Hash::combine(std::move(hash), key.members);
  }
};

// Whether the free room was enough with no regard for holds, at a count of the changes to nodes.
struct RoomNeededMemory {
  std::optional<std::uint64_t> as_of;
  bool may_fit = false;
};

using RoomNeeded = Interned<RoomNeededKey, RoomNeededMemory>;

}  // namespace alicorn::engine
