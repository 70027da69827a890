#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "usage/book.h"

namespace alicorn::usage {

// From `from` up to `to`. Each is a midnight, or else the book's own beginning or end.
struct Period {
  Instant from;
  Instant to;
};

struct Summary {
  std::map<std::string, Use> rows;
  std::vector<MissingSpan> missing;
};

using RowFilter = std::function<bool(const UsageOwner&, const Use&)>;

// Adds up the rows that pass the filter, by one field of their owner. It unpacks one day at a time. `listed` is for
// merging.
Summary summarize(const Book& book, Period period, std::string UsageOwner::* by, const RowFilter& shows,
                  const NameSet& listed);
// Those of the namespaces that have rows in the period.
NameSet namespaces_in(const Book& book, Period period, const NameSet& among);

}  // namespace alicorn::usage
