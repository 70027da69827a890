#pragma once

#include "api/permissions/viewer.h"
#include "api/view_source.h"

namespace alicorn::api {

// Returns the namespaces that have applications or pods in a full view.
NamespaceNames namespaces_in(const ViewPtr& view);

// Returns the part of a view that a viewer may see: all of it for an administrator, and otherwise a copy with the
// queues' totals and what is in the visible namespaces. The copy takes fields by name, so a new one stays hidden until
// it is added here. The view must have a configuration.
ViewPtr visible_part(const ViewPtr& view, ViewScope scope, const Viewer& viewer, const VisibleNamespaces& namespaces);

}  // namespace alicorn::api
