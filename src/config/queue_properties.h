#pragma once

#include "base/sorted_map.h"
#include "config/queue_file.h"

namespace alicorn {

// A value that cannot be read gives the default, and an unknown name does nothing.
QueueProperties parse_queue_properties(StringMap text);

// Merges a configured queue's own properties over its parent's. Fences and offsets apply only where they are written.
StringMap inherit_properties(const StringMap& parent, const StringMap& own);
// For a dynamic queue: replaces Alicorn's own properties by those of its template, or else of its parent.
StringMap with_policies(const StringMap& properties, const StringMap& of_template, const StringMap& of_parent);

}  // namespace alicorn
