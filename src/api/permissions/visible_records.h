#pragma once

#include <optional>

#include "api/event_log.h"
#include "api/permissions/viewer.h"

namespace alicorn::api {

NamespaceNames namespaces_in(const EventLog::Records& records);

// Returns the record as the viewer may read it, or nullopt if they may not read it at all.
std::optional<Record> visible_form(const Record& record, const Viewer& viewer, const VisibleNamespaces& namespaces);

}  // namespace alicorn::api
