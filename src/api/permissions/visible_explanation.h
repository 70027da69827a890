#pragma once

#include "api/permissions/viewer.h"
#include "model/explanation.h"

// Returns the namespaces of an explanation's holders and victims. Its sentences need no check: they are also posted as
// events, and so never name another namespace's pods.
namespace alicorn::api {

NamespaceNames namespaces_in(const PodExplanation& pod);
NamespaceNames namespaces_in(const ApplicationExplanation& application);

// Turns the holders and victims of namespaces that are not visible into amounts by queue.
void hide_others(PodExplanation& pod, const VisibleNamespaces& namespaces);
void hide_others(ApplicationExplanation& application, const VisibleNamespaces& namespaces);

}  // namespace alicorn::api
