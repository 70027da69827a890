#pragma once

#include <string>

#include "base/amounts.h"

namespace alicorn {

// A message that has amounts in it, in both of its spellings.
struct RecordMessage {
  std::string readable;  // "requested 12.25 cores, 738Gi"
  std::string yunikorn;  // "requested map[memory:792421466112 vcore:12250]", for the clients of /ws/v1/.
};

// Writes resources in one of those spellings.
struct SpellAmounts {
  bool as_yunikorn = false;

  std::string operator()(const ResourceMap& resources, Rounding rounding = Rounding::Nearest) const;
};

// `write` takes a SpellAmounts, and returns the message.
template <typename Write>
RecordMessage with_amounts(const Write& write) {
  return {.readable = write(SpellAmounts{}), .yunikorn = write(SpellAmounts{.as_yunikorn = true})};
}

}  // namespace alicorn
