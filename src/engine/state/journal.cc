#include "engine/state/journal.h"

#include <absl/container/flat_hash_map.h>

#include "engine/state/archive.h"

namespace alicorn::engine {
namespace {

const std::shared_ptr<const ResourceMap>& shared_map(const Size& size) {
  if (!size.attached()) size.attached() = std::make_shared<const ResourceMap>(size->to_map());
  return size.attached();
}

Record& set_owner(Record& record, SharedText namespace_name, const PodSpec& first_pod) {
  record.namespace_name = std::move(namespace_name);
  record.created = first_pod.created;
  return record;
}

// Says where the record's subject stands, so that a list of events can be narrowed to an application, queue or node.
Record& locate(Record& record, const Application* application, const Node* node = nullptr) {
  if (application != nullptr) {
    record.application = application->shared_id;
    record.queue = application->queue->shared_path;
  }
  if (node != nullptr) record.node = node->shared_name;
  return record;
}

RecordDetail detail_of(ApplicationState state) {
  switch (state) {
    case ApplicationState::New: return RecordDetail::ApplicationNew;
    case ApplicationState::Accepted: return RecordDetail::ApplicationAccepted;
    case ApplicationState::Resuming: return RecordDetail::ApplicationResuming;
    case ApplicationState::Running: return RecordDetail::ApplicationRunning;
    case ApplicationState::Completing: return RecordDetail::ApplicationCompleting;
    case ApplicationState::Completed: return RecordDetail::ApplicationCompleted;
    case ApplicationState::Failing: return RecordDetail::ApplicationFailing;
    case ApplicationState::Failed: return RecordDetail::ApplicationFailed;
    case ApplicationState::Rejected: return RecordDetail::ApplicationRejected;
  }
  std::unreachable();
}

RecordDetail end_of_allocation(const Pod& pod) {
  switch (pod.deletion) {
    case DeletionReason::Preempted: return RecordDetail::AllocationPreempted;
    case DeletionReason::Replaced: return RecordDetail::AllocationReplaced;
    case DeletionReason::Released: return RecordDetail::AllocationTimedOut;
    case DeletionReason::None: break;
  }
  const bool still_bound = pod.node != nullptr && pod.application == nullptr && !pod.overdue;
  return still_bound ? RecordDetail::AllocationNodeRemoved : RecordDetail::AllocationCancelled;
}

}  // namespace

const PodNames& Journal::names_of(const Pod& pod) {
  if (std::exchange(named_serial_, pod.serial) != pod.serial)
    names_ = {.uid = pod.spec->uid, .full_name = full_name(*pod.spec)};
  return names_;
}

void Journal::pod_departures(const Pod& pod, const PodBefore& before) {
  using enum RecordDetail;
  const auto remove = [&](RecordType type, RecordDetail detail, const SharedText& object) {
    locate(add_of_pod(type, RecordChange::Remove, detail, object, pod, before.size), before.application, before.node);
  };
  const bool moved = before.node != nullptr && pod.node != before.node;
  if (before.reserved != nullptr && before.reserved != reserved_node_of(pod))
    remove(RecordType::Node, NodeReservation, before.reserved->shared_name);
  if (moved && before.node->known()) remove(RecordType::Node, NodeAllocation, before.node->shared_name);
  if (before.application == nullptr) return;

  const SharedText& id = before.application->shared_id;
  const bool left = pod.application == nullptr;
  if (before.node == nullptr) {
    if (left)
      remove(RecordType::Application, pod.deletion == DeletionReason::Released ? RequestTimedOut : RequestCancelled,
             id);
    return;
  }
  if (moved || left || pod.size != before.size) usage_changed(*before.application, RecordChange::Remove, before.size);
  if (!moved && !left) return;
  ++counters_.released;
  ++before.application->queue->counters.released;
  const RecordDetail end = end_of_allocation(pod);
  remove(RecordType::Application, end, id);
  if (left && end != AllocationTimedOut && end != AllocationNodeRemoved) {
    remove(RecordType::Application, RequestCancelled, id);
  }
}

void Journal::pod_arrivals(const Pod& pod, const PodBefore& before) {
  using enum RecordDetail;
  const auto arrive = [&](RecordType type, RecordDetail detail, const SharedText& object) {
    locate(add_of_pod(type, RecordChange::Add, detail, object, pod, pod.size), pod.application, pod.node);
  };
  const bool moved = pod.node != nullptr && pod.node != before.node;
  if (const Node* reserved = reserved_node_of(pod); reserved != nullptr && reserved != before.reserved) {
    arrive(RecordType::Node, NodeReservation, reserved->shared_name);
  }
  if (moved && pod.node->known()) arrive(RecordType::Node, NodeAllocation, pod.node->shared_name);
  if (pod.application == nullptr) return;

  const bool joined = before.application == nullptr;
  if (pod.node == nullptr) {
    if (joined) arrive(RecordType::Application, ApplicationRequest, pod.application->shared_id);
    return;
  }
  if (moved || joined) {
    ++counters_.allocated;
    ++pod.application->queue->counters.allocated;
    arrive(RecordType::Application, ApplicationAllocation, pod.application->shared_id);
  }
  if (moved || joined || pod.size != before.size) usage_changed(*pod.application, RecordChange::Add, pod.size);
}

void Journal::usage_changed(const Application& application, RecordChange change, const Size& size) {
  const SharedText& path = application.queue->shared_path;
  add(RecordType::UserOrGroup, change, RecordDetail::UserUsage, application.accounts.front()->shared_name, path,
      shared_map(size));
  if (application.group_account == nullptr) return;
  add(RecordType::UserOrGroup, change, RecordDetail::GroupUsage, application.group_account->shared_name, path,
      shared_map(size));
}

Record& Journal::pod_note(const Pod& pod, SharedText message) {
  const PodNames& names = names_of(pod);
  Record& record = add(RecordType::Request, RecordChange::None, RecordDetail::None, names.uid, application_id_of(pod),
                       shared_map(pod.size));
  record.message = std::move(message);
  record.pod_name = names.full_name;
  record.created = pod.spec->created;
  return locate(record, pod.application, pod.node);
}

void Journal::application_submitted(const Application& application) {
  add_of_application(RecordChange::Add, RecordDetail::ApplicationNew, application);
}

void Journal::application_rejected(const SharedText& id, const PodSpec& pod, SharedText cause) {
  const auto add_step = [&](RecordChange change, RecordDetail detail) -> Record& {
    Record& record = add(RecordType::Application, change, detail, id);
    record.application = id;
    return set_owner(record, pod.namespace_name, pod);
  };
  add_step(RecordChange::Add, RecordDetail::ApplicationNew);
  add_step(RecordChange::Set, RecordDetail::ApplicationRejected).message = std::move(cause);
}

void Journal::application_entered(const Application& application, ApplicationState state, SharedText cause) {
  Record& record = add_of_application(RecordChange::Set, detail_of(state), application);
  record.message = std::move(cause);
  if (state != ApplicationState::Completed && state != ApplicationState::Failed) return;
  const std::optional<Ending> ending = ending_of(application);
  if (ending && ending->outcome != Outcome::Succeeded) record.readable_message = describe(*ending);
}

void Journal::application_queued(const Application& application, RecordChange change) {
  Record& record = add(RecordType::Queue, change, RecordDetail::QueueApplication, application.queue->shared_path,
                       application.shared_id);
  set_owner(locate(record, &application), application.shared_namespace, *application.originator);
  if (change == RecordChange::Remove) add_of_application(change, RecordDetail::None, application);
}

void Journal::application_limited(Application& application, RecordDetail limited_by) {
  using enum RecordDetail;
  const RecordDetail before = std::exchange(application.limited_by, limited_by);
  if (before == limited_by) return;
  if (before != None)
    add_of_application(RecordChange::None, before == HeldByQueue ? FreedByQueue : FreedByLimit, application);
  if (limited_by != None) add_of_application(RecordChange::None, limited_by, application);
}

void Journal::application_finished(const Application& application, std::shared_ptr<const ApplicationRow> row) {
  const auto count = application.state == ApplicationState::Failed ? &Counters::failed : &Counters::completed;
  ++(counters_.*count);
  ++(application.queue->counters.*count);
  report_.finished.push_back(std::move(row));
}

void Journal::group_linked(const Application& application, RecordChange change) {
  if (application.group_account == nullptr) return;
  locate(add(RecordType::UserOrGroup, change, RecordDetail::GroupLink, application.group_account->shared_name,
             application.shared_id),
         &application);
}

void Journal::node_changed(const std::string& name, const NodeSpec* before, const NodeSpec* after) {
  const auto set_schedulable = [&](bool schedulable) {
    add(RecordType::Node, RecordChange::Set, RecordDetail::NodeSchedulable, name).message =
        schedulable ? "schedulable: true" : "schedulable: false";
  };
  const auto capacity = [&] { return std::make_shared<const ResourceMap>(after->capacity); };
  if (before == nullptr || after == nullptr) set_schedulable(false);
  if (after == nullptr) {
    ++counters_.nodes_removed;
    add(RecordType::Node, RecordChange::Remove, RecordDetail::NodeDecommissioned, name).message = kNodeRemoved;
    return;
  }
  if (before == nullptr) {
    add(RecordType::Node, RecordChange::Add, RecordDetail::None, name, {}, capacity()).message = kNodeAdded;
  } else if (before->capacity != after->capacity) {
    add(RecordType::Node, RecordChange::Set, RecordDetail::NodeCapacity, name, {}, capacity());
  }
  if (after->cordoned != (before == nullptr || before->cordoned)) set_schedulable(!after->cordoned);
}

void Journal::node_came_with_pods(const Node& node) {
  for (const Pod* pod : node.pods) {
    locate(add_of_pod(RecordType::Node, RecordChange::Add, RecordDetail::NodeAllocation, node.shared_name, *pod,
                      pod->size),
           pod->application, &node);
  }
}

void Journal::queue_listed(const std::string& path, bool is_dynamic, RecordChange change) {
  add(RecordType::Queue, change, is_dynamic ? RecordDetail::QueueDynamic : RecordDetail::None, path);
}

Record& Journal::queue_set(const Queue& queue, RecordDetail detail, const Resources& value, SharedText message) {
  Record& record = add(RecordType::Queue, RecordChange::Set, detail, queue.path, {},
                       std::make_shared<const ResourceMap>(value.to_map()));
  record.message = std::move(message);
  return record;
}

void Journal::queue_preempted(const Queue& queue, const RecordMessage& message) {
  queue_set(queue, RecordDetail::QueuePreemption, queue.max, message.yunikorn).readable_message = message.readable;
}

void Journal::limits_changed(const std::string& path, const QueueConfig* before, const QueueConfig* after) {
  const QueueConfig none;
  const QueueConfig& was = before != nullptr ? *before : none;
  const QueueConfig& is = after != nullptr ? *after : none;
  limits_changed(path, RecordDetail::UserLimit, was.user_limits, is.user_limits);
  limits_changed(path, RecordDetail::GroupLimit, was.group_limits, is.group_limits);
}

void Journal::limits_changed(const std::string& path, RecordDetail detail, const std::vector<Limit>& before,
                             const std::vector<Limit>& after) {
  absl::flat_hash_map<std::string, const Limit*> unmatched;
  for (const Limit& limit : before) unmatched[limit.name] = &limit;
  for (const Limit& limit : after) {
    const auto old = unmatched.extract(limit.name);
    if (old && old.mapped()->max == limit.max && old.mapped()->max_applications == limit.max_applications) continue;
    add(RecordType::UserOrGroup, RecordChange::Set, detail, limit.name, path);
  }
  for (const Limit& limit : before) {
    if (unmatched.contains(limit.name)) add(RecordType::UserOrGroup, RecordChange::Remove, detail, limit.name, path);
  }
}

Record& Journal::add(RecordType type, RecordChange change, RecordDetail detail, SharedText object, SharedText reference,
                     std::shared_ptr<const ResourceMap> resources) {
  return report_.records.emplace_back(Record{.type = type,
                                             .change = change,
                                             .detail = detail,
                                             .object = std::move(object),
                                             .reference = std::move(reference),
                                             .resources = std::move(resources),
                                             .at = now_});
}

Record& Journal::add_of_application(RecordChange change, RecordDetail detail, const Application& application) {
  Record& record = add(RecordType::Application, change, detail, application.shared_id);
  return set_owner(locate(record, &application), application.shared_namespace, *application.originator);
}

Record& Journal::add_of_pod(RecordType type, RecordChange change, RecordDetail detail, const SharedText& object,
                            const Pod& pod, const Size& size) {
  const PodNames& names = names_of(pod);
  Record& record = add(type, change, detail, object, names.uid, shared_map(size));
  record.pod_name = names.full_name;
  record.created = pod.spec->created;
  return record;
}

}  // namespace alicorn::engine
