#pragma once

#include <expected>
#include <string>
#include <vector>

#include "config/queue_file.h"
#include "engine/state/queue_tree.h"
#include "model/namespace.h"
#include "model/pod.h"
#include "model/view.h"

namespace alicorn::engine {

// What the placement rules may know of an application that is not in any queue yet.
struct Applicant {
  const PodSpec& first_pod;
  const User& user;
  const NamespaceSpec& space;
  bool forced = false;  // The application has running pods.
};

// The path of the leaf that the applicant belongs in, which may have yet to be created; or why it is rejected. What
// each rule did is added to `outcomes`.
std::expected<std::string, std::string> place(const Applicant& applicant, const PartitionConfig& partition,
                                              const QueueTree& queues, std::vector<RuleOutcome>& outcomes);

}  // namespace alicorn::engine
