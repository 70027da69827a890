#pragma once

#include "api/permissions/viewer.h"
#include "model/explanation.h"

// An explanation's sentences name no other namespace's pods, since they are also its events. Its holders and victims
// do.
namespace alicorn::api {

NamespaceNames namespaces_in(const PodExplanation& pod);
NamespaceNames namespaces_in(const ApplicationExplanation& application);

// Turns the holders and victims of namespaces that are not visible into amounts by queue.
void hide_others(PodExplanation& pod, const VisibleNamespaces& namespaces);
void hide_others(ApplicationExplanation& application, const VisibleNamespaces& namespaces);

}  // namespace alicorn::api
