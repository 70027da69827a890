#include "constraints/reason.h"

#include <utility>

namespace alicorn::constraints {

std::string_view text_of(Reason reason) {
  switch (reason) {
    case Reason::Cordoned: return "node(s) were unschedulable";
    case Reason::Taint: return "node(s) had untolerated taint";
    case Reason::NodeAffinity: return "node(s) didn't match Pod's node affinity/selector";
  }
  std::unreachable();
}

}  // namespace alicorn::constraints
