#include "harness/laws/tenant_laws.h"

#include <algorithm>
#include <variant>

#include "engine/state/failed_starts.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

void expect_own_application(const PodRow& pod, const ApplicationRow& application, const PodSpec& first_real_pod) {
  const Membership& membership = pod.spec->membership;
  const std::string& name = pod.spec->name;
  require(pod.spec->namespace_name == application.namespace_name, "a pod is in another namespace's application", name);
  require(application.id.starts_with(membership.application_id), "a pod is in an application that it did not name",
          name);
  if (!membership.shares_generated_id || membership.placeholder) return;
  require(membership.user.name == application.user.name && membership.queue == first_real_pod.membership->queue,
          "a pod that names no application has another's user or queue", name);
}

void expect_own_queue(const PodRow& pod, const std::string& queue) {
  const std::string& name = pod.spec->name;
  require(queue != kRecoveryQueue || !pod.spec->node_name.empty(), "a pod waits in the recovery queue", name);
  if (queue == kRecoveryQueue || queue == kDefaultQueue) return;
  require((pod.spec->namespace_name == kHostileNamespace) == (queue == kHostileQueue),
          "a pod is charged to another tenant's queue", name);
}

void expect_own_charges(const ClusterView& view) {
  require(std::ranges::adjacent_find(view.applications, {}, &ApplicationRow::id) == view.applications.end(),
          "two applications have one ID");
  for (const ApplicationRow& application : view.applications) {
    const PodSpec* first_real_pod = nullptr;
    for (const RowIndex index : application.pods) {
      const PodRow& pod = view.pods[index];
      if (first_real_pod == nullptr || first_real_pod->membership->placeholder) first_real_pod = pod.spec.get();
      expect_own_application(pod, application, *first_real_pod);
      expect_own_queue(pod, application.queue);
    }
  }
}

// The sentences that name a pod or an application put a space on either side of it, or a comma after it.
void expect_no_foreign_name(const std::string& text, const std::string& reader, const ClusterView& view) {
  if (!text.starts_with("Preempted by") && !text.contains("for which room is held")) return;
  std::set<std::string> foreign;
  for (const PodRow& pod : view.pods) {
    if (pod.spec->namespace_name != reader) foreign.insert({full_name(*pod.spec) + " ", pod.spec->uid + " "});
  }
  for (const ApplicationRow& application : view.applications) {
    if (application.namespace_name != reader) foreign.insert({application.id + " in ", application.id + ","});
  }
  for (const std::string& name : foreign) require(!text.contains(" " + name), "a tenant is told another's name", text);
}

}  // namespace

void TenantLaws::expect_kept_apart(const ClusterView& before, const ClusterView& after, const Effects& effects) {
  expect_own_charges(before);
  expect_slots_for_resumed(before);
  expect_no_nomination_after_failed_start(before, after);
  for (const Effect& effect : effects) {
    if (const auto* event = std::get_if<PostEvent>(&effect)) {
      expect_no_foreign_name(event->note, event->regarding.namespace_name, after);
    } else if (const auto* mark = std::get_if<MarkVictim>(&effect)) {
      expect_no_foreign_name(mark->message, mark->pod->namespace_name, after);
    }
  }
  completing_.clear();
  held_slots_.clear();
  for (const ApplicationRow& application : after.applications) {
    if (application.state == ApplicationState::Completing) completing_.insert(application.id);
    if (application.has_slot) held_slots_.insert(application.id);
  }
}

// Pods that were found running may take a queue past its limit. A pod that resumes an application may not.
void TenantLaws::expect_slots_for_resumed(const ClusterView& view) const {
  const auto runs_pods = [](const ApplicationRow& row) { return !row.used.empty() || row.gang; };
  for (const QueueRow& queue : view.queues) {
    std::size_t resumed = 0;
    std::size_t holding = 0;
    for (const RowIndex index : queue.applications) {
      const ApplicationRow& application = view.applications[index];
      const bool resumes = application.has_slot && completing_.contains(application.id) && !runs_pods(application);
      resumed += resumes ? 1 : 0;
      holding += resumes || (application.has_slot && held_slots_.contains(application.id)) ? 1 : 0;
    }
    require(resumed == 0 || queue.quota.max_applications == 0 || holding <= queue.quota.max_applications,
            "an application resumes without a slot", queue.path);
  }
}

void TenantLaws::expect_no_nomination_after_failed_start(const ClusterView& before, const ClusterView& after) {
  for (const PodRow& pod : before.pods) {
    if (pod.backing_off) failed_at_.try_emplace(pod.spec->uid, before.now);
  }
  for (const PodRow& pod : after.pods) {
    const auto failed = failed_at_.find(pod.spec->uid);
    if (failed == failed_at_.end() || !pod.nomination || pod.nomination->kind == NominationKind::Swap) continue;
    require(failed->second + engine::FailedStarts::kFirstPause <= after.now,
            "a pod that could not be bound preempts or holds room again", pod.spec->name);
  }
}

}  // namespace alicorn::test
