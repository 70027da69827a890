#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

// How pods and applications end. YuniKorn's states call nearly every end "Completed". No decision depends on these.
namespace alicorn {

struct PreemptionNote;

enum class Outcome : std::uint8_t {
  Succeeded,
  Failed,
  OomKilled,
  Preempted,
  Evicted,     // By the kubelet, a drain, a taint, or the loss of its node.
  GangFailed,  // Its gang timed out, or was released whole.
  Deleted,     // While it ran.
  Cancelled,   // Deleted while it waited.
  Unknown,     // It went while the scheduler was not watching.
};

std::string_view name_of(Outcome outcome);
std::optional<Outcome> outcome_named(std::string_view name);
std::vector<std::string> outcome_names();

struct Ending {
  Outcome outcome = Outcome::Deleted;
  std::string detail;  // May be empty. It says nothing that the pod's own namespace may not read.
  std::string pod;     // The name of the pod that ended so. Empty in a fact, and if no one pod is the cause.
};

// "pod train-0 ran out of memory: container main exited with code 137"
std::string describe(const Ending& ending);

struct EndedPod {
  Ending ending;
  Instant at;
  std::shared_ptr<const PreemptionNote> preemption;  // Only if it was preempted.
};

// What an application remembers of its pods that have ended. The lists hold the latest, oldest first.
struct EndedPods {
  std::map<Outcome, std::size_t> counts;  // Without placeholders, as is the next.
  std::vector<EndedPod> latest;
  std::size_t preemptions = 0;  // With placeholders, as is the next.
  std::vector<EndedPod> preempted;
};

}  // namespace alicorn
