#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/resources.h"
#include "base/roster.h"
#include "config/queue_file.h"
#include "engine/state/application.h"
#include "engine/state/priorities.h"

namespace alicorn::engine {

struct Queue;

enum class Holder : std::uint8_t { User, Group };

// What one user or group holds in a queue's subtree, and may hold. It lasts while an application is charged to it.
struct Account {
  Queue* queue = nullptr;
  Holder holder = Holder::User;
  std::string name;
  Resources max;
  std::uint64_t max_applications = 0;

  Resources used;
  std::uint64_t running = 0;
  std::uint64_t applications = 0;

  bool limited() const { return !max.empty() || max_applications != 0; }
};

// A reload can turn a leaf into a parent or back, so any queue may hold both applications and children.
struct Queue {
  std::string path;
  Queue* parent = nullptr;
  std::map<std::string, std::unique_ptr<Queue>, std::less<>> children;  // By path.
  Roster<Application, &Application::place_in_queue> applications;
  std::map<std::pair<Holder, std::string>, Account> accounts;

  std::shared_ptr<const QueueConfig> config;       // Null for a dynamic queue. A draining one keeps its last.
  std::shared_ptr<const ChildTemplate> made_from;  // What a dynamic leaf was made from, if anything.
  std::string quota_namespace;                     // The namespace whose annotations set a dynamic leaf's quota.
  bool is_leaf = true;
  bool draining = false;
  QueueProperties properties;
  Resources max;  // For the root, the capacity of all nodes.
  Resources guaranteed;
  std::uint64_t max_applications = 0;

  // Sums over the subtree.
  Resources used;
  Resources pending;
  std::uint64_t running = 0;
  Priorities priorities;                 // Of its own applications' pending pods, and of its children.
  std::optional<std::int32_t> priority;  // What it shows its parent. Unset while nothing is pending.
};

// For `for (Queue& queue : PathToRoot(leaf))`.
template <typename QueueType>
class PathToRoot {
 public:
  struct Iterator {
    QueueType* queue;
    QueueType& operator*() const { return *queue; }
    void operator++() { queue = queue->parent; }
    bool operator==(const Iterator&) const = default;
  };

  explicit PathToRoot(QueueType& start) : start_(&start) {}
  Iterator begin() const { return {start_}; }
  Iterator end() const { return {nullptr}; }

 private:
  QueueType* start_;
};

}  // namespace alicorn::engine
