#pragma once

#include <cstddef>

#include "usage/book.h"

namespace alicorn::usage {

// Merges rows until they take at most `most_bytes`, or nothing is left to merge. No total changes. Detail is taken from
// the namespace or user that has the most of it, and there from the rows that used least. The resources in `listed`,
// which are those that nodes have, always keep their names.
void merge_to_fit(Rows& rows, std::size_t most_bytes, const NameSet& listed);

}  // namespace alicorn::usage
