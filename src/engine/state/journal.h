#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/application.h"
#include "engine/state/node.h"
#include "engine/state/pod_before.h"
#include "engine/state/queue.h"
#include "model/record_message.h"
#include "model/report.h"

namespace alicorn::engine {

constexpr const char* kNodeAdded = "Node added to the scheduler";
constexpr const char* kNodeRemoved = "Node removed from the scheduler";

// What a pod's records and events call it. They outlast the pod.
struct PodNames {
  SharedText uid;
  SharedText full_name;
};

// Writes down the changes to the state, as the event routes serve them, and counts them.
class Journal {
 public:
  explicit Journal(const Instant& now) : now_(now) {}
  Report& report() { return report_; }
  ClusterCounters& counters() { return counters_; }
  const ClusterCounters& counters() const { return counters_; }

  // The records and events of one change share these. The reference lasts until the next call.
  const PodNames& names_of(const Pod& pod);

  // Both follow each change to a pod, with any change of its application's state between them.
  void pod_departures(const Pod& pod, const PodBefore& before);
  void pod_arrivals(const Pod& pod, const PodBefore& before);
  Record& pod_note(const Pod& pod, SharedText message);

  void application_submitted(const Application& application);
  void application_rejected(const SharedText& id, const PodSpec& pod, SharedText cause);
  void application_entered(const Application& application, ApplicationState state, SharedText cause = {});
  void application_queued(const Application& application, RecordChange change);
  // By a limit on applications, or with None by none. A repeat records nothing.
  void application_limited(Application& application, RecordDetail limited_by);
  void application_finished(const Application& application, std::shared_ptr<const ApplicationRow> row);
  void group_linked(const Application& application, RecordChange change);

  void node_changed(const std::string& name, const NodeSpec* before, const NodeSpec* after);
  // For a node that has just become known. Pods and nodes are listed side by side, so its pods may have come first.
  void node_came_with_pods(const Node& node);

  void queue_listed(const std::string& path, bool is_dynamic, RecordChange change);
  Record& queue_set(const Queue& queue, RecordDetail detail, const Resources& value, SharedText message = {});
  void queue_preempted(const Queue& queue, const RecordMessage& message);
  void limits_changed(const std::string& path, const QueueConfig* before, const QueueConfig* after);

 private:
  Record& add(RecordType type, RecordChange change, RecordDetail detail, SharedText object, SharedText reference = {},
              std::shared_ptr<const ResourceMap> resources = nullptr);
  Record& add_of_application(RecordChange change, RecordDetail detail, const Application& application);
  Record& add_of_pod(RecordType type, RecordChange change, RecordDetail detail, const SharedText& object,
                     const Pod& pod, const Size& size);
  void usage_changed(const Application& application, RecordChange change, const Size& size);
  void limits_changed(const std::string& path, RecordDetail detail, const std::vector<Limit>& before,
                      const std::vector<Limit>& after);

  const Instant& now_;
  Report report_;
  ClusterCounters counters_;
  PodNames names_;
  std::uint64_t named_serial_ = 0;  // Of the pod that `names_` are for.
};

}  // namespace alicorn::engine
