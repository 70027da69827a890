#pragma once

#include "harness/remedies/remedy_text.h"
#include "harness/scenario_words.h"
#include "model/view.h"

namespace alicorn::test {

// False for a queue that would have to be listed first, and for a namespace that the remedy does not name.
bool can_apply(const Raise& raise);

// Edits the queue file or the namespaces as an administrator would. Throws a Violation if the file is then invalid.
void apply(const std::vector<Raise>& raises, const ClusterView& view, QueueFileDraft& draft, TestCluster& cluster);

}  // namespace alicorn::test
