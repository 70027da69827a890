#pragma once

#include "webhook/review/admission.h"
#include "webhook/review/cluster_state.h"

// The decisions of the webhook, as pure functions.
namespace alicorn::webhook {

// Hands a new pod to the scheduler with its user, and keeps that user through updates.
Verdict review_pod(const Admission& admission, const ClusterState& cluster);

// The API server copies a binding's annotations and labels onto the pod, so it may name no user.
Verdict review_binding(const Admission& admission);

// Writes the submitter into a workload's pod template, since the pods will be created by a controller. Allows
// any other kind of object.
Verdict review_workload(const Admission& admission, const ClusterState& cluster);

// These two check only the stated user, in the object as it will be stored. The reviews above may have been skipped, or
// another webhook may have changed the object since, so they rely on no patch of ours.
Verdict verify_pod(const Admission& admission, const ClusterState& cluster);
Verdict verify_workload(const Admission& admission, const ClusterState& cluster);

// Refuses a ControllerRevision whose template names somebody else.
Verdict review_revision(const Admission& admission, const ClusterState& cluster);

// Refuses a configuration that the scheduler would refuse, and warns as `alicorn validate` does.
Verdict review_config_map(const Admission& admission, const ClusterState& cluster);

}  // namespace alicorn::webhook
