#pragma once

#include <functional>
#include <string>

#include "webhook/review/admission.h"

namespace alicorn::webhook {

using Reviewer = std::function<Verdict(const Admission&)>;

// Unwraps the request of an AdmissionReview, and wraps the verdict on it. A review that cannot be read is refused.
std::string answer_review(const std::string& body, const Reviewer& review);

}  // namespace alicorn::webhook
