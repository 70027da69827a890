#pragma once

#include "api/permissions/viewer.h"
#include "api/view_source.h"

namespace alicorn::api {

// The namespaces that have applications or pods in a full view, or else usage in a view of totals.
NamespaceNames namespaces_in(const ViewPtr& view, ViewScope scope);

// What a route may answer a viewer from: all of a view for an administrator, and otherwise a copy with the queues'
// totals and what is in the visible namespaces. The copy takes fields by name, so a new one stays hidden until it is
// added here. The view has a configuration.
ViewPtr visible_part(const ViewPtr& view, ViewScope scope, const Viewer& viewer, const VisibleNamespaces& namespaces);

}  // namespace alicorn::api
