#pragma once

#include "config/problems.h"
#include "config/written_file.h"
#include "config/yaml_tree.h"

namespace alicorn {

// Reports unknown keys and values of the wrong type, and reads everything else.
WrittenFile read_written_file(const YamlNode& root, Problems& problems);

}  // namespace alicorn
