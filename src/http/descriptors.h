#pragma once

#include <cstddef>

#include "http/limits.h"

namespace alicorn::http {

// Raises the process's limit on open files as far as the limits need and the system allows, and returns it.
std::size_t provide_descriptors(const Limits& limits);

// With so few connections and requests that clients cannot take the descriptors that the rest of the process needs.
Limits within_descriptors(Limits limits, std::size_t descriptors);

}  // namespace alicorn::http
