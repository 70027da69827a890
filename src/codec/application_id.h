#pragma once

#include <string>
#include <string_view>

#include "codec/decode.h"
#include "model/pod.h"

namespace alicorn::codec {

// The ID of a pod's application, from what its labels and annotations give, if anything.
std::string application_id(std::string_view given, const PodSpec& pod, const PodOptions& options);

// What to give a pod that names no application, and has no UID yet. It comes to the same as giving nothing.
std::string generated_application_id(std::string_view namespace_name, const PodOptions& options);

}  // namespace alicorn::codec
