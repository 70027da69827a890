#pragma once

#include "cel/budget.h"
#include "cel/node.h"
#include "cel/value.h"

namespace alicorn::cel {

// The tree must be resolved. The result means nothing if the budget is exhausted.
Value evaluate_tree(const Node& root, const Value& device, Budget& budget);

}  // namespace alicorn::cel
