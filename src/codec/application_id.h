#pragma once

#include <string>
#include <string_view>

#include "codec/decode.h"
#include "model/pod.h"

namespace alicorn::codec {

// Returns the ID of a pod's application. `given` is the ID from the pod's labels and annotations, and may be empty.
std::string application_id(std::string_view given, const PodSpec& pod, const PodOptions& options);

// Returns the ID that the webhook gives a pod which names no application and has no UID yet. The pod ends up in the
// same application as it would without an ID.
std::string generated_application_id(std::string_view namespace_name, const PodOptions& options);

}  // namespace alicorn::codec
