#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"
#include "model/pod.h"

// How the cluster would differ if a new configuration were applied, from how it would be if it were not.
namespace alicorn {

struct SettingChange {
  std::string setting;  // As in the file: "resources.max.vcore".
  std::string before;   // Empty if it is not set.
  std::string after;

  bool operator==(const SettingChange&) const = default;
};

struct QueueChange {
  enum class Kind : std::uint8_t { Create, Change, Drain, Remove };

  std::string path;
  Kind kind = Kind::Change;
  std::vector<SettingChange> settings;
  std::size_t applications = 0;  // Those that keep it draining.
};

// What is in use beyond a limit, at the moment when the change lands.
struct Excess {
  std::string kind;  // "queue", "user" or "group".
  std::string name;  // For a queue, its path.
  std::string queue;
  std::string resource;  // Or "applications".
  Amount used = 0;
  Amount limit = 0;

  auto operator<=>(const Excess&) const = default;
};

// What becomes of a pod that exists now.
enum class Fate : std::uint8_t { Starts, Waits, Preempted, KeepsRunning, Fails };

constexpr bool is_event(Fate fate) { return fate != Fate::Waits && fate != Fate::KeepsRunning; }

// The fates may be the same, if the times differ.
struct PodChange {
  PodSpecPtr pod;
  std::string application;
  std::string queue;
  Fate fate = Fate::Waits;
  Fate otherwise = Fate::Waits;  // If the configuration were left alone.
  Duration after{};              // From the change. Only if its fate is an event.
  Duration otherwise_after{};
  std::string node;
  std::string reason;  // Why it waits, is preempted or fails.
};

// The pods of one queue that have one fate.
struct QueueFate {
  std::string queue;  // Empty for pods that no queue takes.
  Fate fate = Fate::Waits;
  std::size_t pods = 0;
  ResourceMap request;
};

// Where an application would go if it were submitted again.
struct PlacementChange {
  std::string application;
  std::string user;
  std::string before;  // Empty if it is rejected.
  std::string after;
  std::string rejection;
};

struct ChangePlan {
  std::optional<Instant> as_of;         // When the cluster was seen. A snapshot may not say.
  Duration horizon{};                   // How far it looks ahead.
  std::vector<SettingChange> settings;  // Of the partition and of the service.
  std::vector<QueueChange> queues;      // A parent before its children.
  std::vector<Excess> excesses;
  std::vector<PodChange> pods;  // By namespace and name.
  std::vector<PlacementChange> placements;
  std::vector<std::string> notes;  // What had to be assumed, and what is amiss with the file.

  std::vector<QueueFate> pods_by_queue() const;  // By queue and fate.
  // For a list that is cut short. It takes from each queue in turn, so that a large one does not hide the others.
  std::vector<const PodChange*> some_pods(std::size_t most_of_each_fate) const;

  bool has_changes() const {
    return !settings.empty() || !queues.empty() || !excesses.empty() || !pods.empty() || !placements.empty();
  }
};

}  // namespace alicorn
