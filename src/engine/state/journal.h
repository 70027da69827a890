#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/application.h"
#include "engine/state/node.h"
#include "engine/state/queue.h"
#include "model/record.h"

namespace alicorn::engine {

// "map[memory:1024 vcore:100]", which is how YuniKorn's messages spell resources.
std::string go_map_text(const ResourceMap& resources);

// Writes down the changes to the state, as the event routes serve them.
class Journal {
 public:
  // Where a pod is counted.
  struct Standing {
    explicit Standing(const Pod& pod);

    const Application* application;
    const Node* node;
    const Node* reserved;
    Size size;
  };

  explicit Journal(const Instant& now) : now_(now) {}
  std::vector<Record> take() { return std::exchange(records_, {}); }

  // Both follow each change to a pod, with any change of its application's state between them.
  void pod_departures(const Pod& pod, const Standing& before);
  void pod_arrivals(const Pod& pod, const Standing& before);
  void pod_note(const Pod& pod, std::string message);

  void application_submitted(const std::string& id);
  void application_entered(const std::string& id, ApplicationState state, std::string cause = {});
  void application_queued(const Application& application, RecordChange change);
  void group_linked(const Application& application, RecordChange change);

  void node_changed(const std::string& name, const NodeSpec* before, const NodeSpec* after);

  void queue_listed(const std::string& path, bool is_dynamic, RecordChange change);
  void queue_set(const Queue& queue, RecordDetail detail, const Resources& value, std::string message = {});
  void limits_changed(const std::string& path, const QueueConfig* before, const QueueConfig* after);

 private:
  Record& add(RecordType type, RecordChange change, RecordDetail detail, std::string object, std::string reference = {},
              std::shared_ptr<const ResourceMap> resources = nullptr);
  void usage_changed(const Application& application, RecordChange change, const Size& size);
  void limits_changed(const std::string& path, RecordDetail detail, const std::vector<Limit>& before,
                      const std::vector<Limit>& after);

  const Instant& now_;
  std::vector<Record> records_;
};

}  // namespace alicorn::engine
