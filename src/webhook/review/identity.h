#pragma once

#include <optional>
#include <string>

#include "config/access.h"
#include "config/admission_settings.h"
#include "webhook/review/pod_draft.h"

// The scheduler takes a pod's user from the annotation user.info, and failing that from the label username. Whichever
// of the two counts is the pod's *stated user*. Controllers may state any user, and copy templates into pods, so a
// template's stated user needs the same check as a pod's, in every namespace.
namespace alicorn::webhook {

bool may_name_anybody(const User& requester, const AdmissionSettings& settings);

// Names the requester as the user, unless the annotation names one already.
void name_requester(PodDraft& pod, const User& requester);

bool state_same_user(const PodDraft& a, const PodDraft& b);

// Returns why the requester may not state the pod's user, or nullopt if they may. Everybody may state their own user.
std::optional<std::string> refuse_stated_user(const PodDraft& pod, const User& requester,
                                              const AdmissionSettings& settings);

}  // namespace alicorn::webhook
