#include "codec/pod_ending.h"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/cut_text.h"
#include "base/limits.h"

namespace alicorn::codec {
namespace {

Ending ending_with(Outcome outcome, std::string_view detail) {
  return {.outcome = outcome, .detail = std::string(cut_to(detail, limits::kEndingBytes))};
}

// The deadline moves when the grace period is cut, so that their difference stays.
Instant deletion_request_time(Json metadata) {
  const std::optional<Instant> deadline = metadata["deletionTimestamp"].instant();
  return deadline ? *deadline - bounded_seconds(metadata["deletionGracePeriodSeconds"].integer()) : kNever;
}

// A container that waits to be restarted has its last exit under lastState.
Json last_exit_of(Json container) {
  return container["state"]["waiting"] ? container["lastState"]["terminated"] : container["state"]["terminated"];
}

// What a container does once its pod is being deleted is no failure. Sidecars are init containers, and are stopped when
// the others have ended, so those come first.
std::optional<Ending> container_failure(Json status, Instant deleted_at) {
  std::optional<Ending> first;
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Json container : status[list].items()) {
      const Json exit = last_exit_of(container);
      const bool is_before_deletion =
          deleted_at == kNever || exit["finishedAt"].instant().value_or(kNever) < deleted_at;
      if (exit["exitCode"].integer() == 0 || !is_before_deletion) continue;
      const std::string detail =
          fmt::format("container {} exited with code {}", container["name"].text(), exit["exitCode"].integer());
      if (exit["reason"].text() == "OOMKilled") return ending_with(Outcome::OomKilled, detail);
      if (!first) first = ending_with(Outcome::Failed, detail);
    }
  }
  return first;
}

std::optional<Ending> disruption_of(Json status) {
  for (const Json condition : status["conditions"].items()) {
    if (condition["type"].text() != "DisruptionTarget" || condition["status"].text() != "True") continue;
    const bool is_preempted = condition["reason"].text() == "PreemptionByScheduler";
    return ending_with(is_preempted ? Outcome::Preempted : Outcome::Evicted, condition["message"].text());
  }
  return std::nullopt;
}

// The kubelet gives the pod a reason of its own when it stops or refuses it.
std::optional<Ending> kubelet_verdict(Json status) {
  const std::string_view reason = status["reason"].text();
  const std::string_view message = status["message"].text();
  if (reason.empty() || status["phase"].text() != "Failed") return std::nullopt;
  if (reason == "Evicted" || reason == "Preempting" || reason == "Terminated")
    return ending_with(Outcome::Evicted, message);
  return ending_with(Outcome::Failed, fmt::format("{}{}{}", reason, message.empty() ? "" : ": ", message));
}

}  // namespace

Ending ending_of(Json pod) {
  const Json status = pod["status"];
  const std::string_view phase = status["phase"].text();
  const Instant deleted_at = deletion_request_time(pod["metadata"]);
  if (phase == "Succeeded" && deleted_at == kNever) return {.outcome = Outcome::Succeeded};
  if (const std::optional<Ending> verdict = kubelet_verdict(status)) return *verdict;
  const std::optional<Ending> failure = container_failure(status, deleted_at);
  const std::optional<Ending> disruption = disruption_of(status);
  if (phase == "Failed" && deleted_at == kNever)
    return failure.value_or(disruption.value_or(Ending{.outcome = Outcome::Failed}));
  return disruption.value_or(failure.value_or(Ending{.outcome = Outcome::Deleted}));
}

}  // namespace alicorn::codec
