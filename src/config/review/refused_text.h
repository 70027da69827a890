#pragma once

#include <string>
#include <string_view>

#include "config/configuration.h"

// Refused ConfigMaps as one file that a person can correct, and in which review_file finds the same errors.
namespace alicorn {

// Manifests of the ConfigMaps that are not empty.
std::string refused_manifests(const ConfigMaps& maps);

// The queue file alone, unless it would then be read as something else.
std::string refused_queue_file(std::string_view text, const ConfigMaps& maps);

}  // namespace alicorn
