#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/sorted_map.h"
#include "json/json.h"
#include "webhook/review/admission.h"

namespace alicorn::webhook {

// The parts of a pod, or of a template, that a review may edit. All edits end in one patch, so none undoes another.
struct PodDraft {
  explicit PodDraft(Json pod);

  // An absent key reads as empty. The scheduler does not tell absent from empty either.
  std::string_view label(std::string_view key) const;
  std::string_view annotation(std::string_view key) const;

  // Returns the patch that turns the original into this draft. `pointer` leads to the pod within the object under
  // review.
  std::vector<Addition> patch(std::string_view pointer = "") const;

  Json original;
  StringMap labels;
  StringMap annotations;
  std::string scheduler_name;
};

}  // namespace alicorn::webhook
