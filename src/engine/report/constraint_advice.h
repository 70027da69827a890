#pragma once

#include <string>
#include <string_view>

#include "constraints/reason.h"

// What would get a pod past a rule or a claim that refuses it, in sentences for its owner.
namespace alicorn::engine {

// It ends in "the node", and the caller adds that node's name.
std::string_view remedy_for(constraints::Reason rule);
std::string remedy_for(const constraints::ClaimFault& fault);

}  // namespace alicorn::engine
