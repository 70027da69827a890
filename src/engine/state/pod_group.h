#pragma once

#include <absl/container/btree_set.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/resources.h"
#include "base/time.h"
#include "engine/state/pod.h"
#include "engine/state/priorities.h"
#include "model/pod_group.h"
#include "model/view.h"

namespace alicorn::engine {

struct PodBefore;

// Which of a group's waiting members make up its minimum.
struct MostNeededFirst {
  bool operator()(const Pod* a, const Pod* b) const;
};

// The place of a member that a gang has lost.
struct Vacancy {
  std::string pod_uid;  // The pod may still be terminating there.
  std::string node;
  Resources size;
  bool leads = false;
};

// What is known of a group from when a first member has a node until none has.
struct GroupRun {
  Instant started_at = kNever;
  bool has_been_whole = false;
  bool has_had_min_resources = false;

  // Members that need no room any more, and count towards the minimum all the same.
  std::int64_t finished = 0;
  std::optional<std::int64_t> finished_before;  // Before the run was first seen. Unset until it has been reviewed.

  std::vector<Vacancy> vacancies;
  bool lacks_leader = false;  // Its last one was lost, and no surplus member makes up for that.
  // Members that went, or were never bound, while nobody watched. That may have been a success, so it breaks nothing.
  std::int64_t unexplained = 0;
  bool was_found_running = false;  // Until the next review.

  Instant broken_since = kNever;
  bool is_refused = false;       // The bind of one member keeps failing.
  bool is_half_deleted = false;  // It was to go whole, and some member could not be deleted.
};

// An application whose members are bound all at once. Terminating members count for nothing here.
struct PodGroup {
  using Members = absl::btree_set<Pod*, MostNeededFirst>;

  PodGroupKey key;
  std::shared_ptr<const PodGroupSpec> spec;  // The last that was seen. Null for Kueue's, and before the first.
  std::int64_t minimum = 0;
  Resources min_resources;
  std::string fault;  // Why no member may be placed.

  Members waiting;          // Without those that no node could take, whatever its room.
  Members waiting_minimum;  // Those of them that are placed together.
  std::int64_t unsupported = 0;
  std::int64_t backing_off = 0;
  std::int64_t placed = 0;
  std::int64_t unconfirmed = 0;  // Of the placed ones.
  std::int64_t placed_leaders = 0;
  Resources placed_size;
  SortedMap<std::int64_t> placed_by_role;
  Priorities total_counts;  // Kueue's minimum, as each member gives it.
  Instant last_arrival;

  GroupRun run;
  std::int64_t finished_in_last_run = 0;
  bool minimum_has_changed = false;  // In its members or its need of quota, so what was found for it is outdated.
  bool admits_surplus = false;       // As of the latest review.
  bool is_being_deleted = false;     // It was preempted whole, and it is too late to spare it.
  Nomination* kept = nullptr;        // Room for members that do not exist yet.
  Instant release_at = kNever;

  std::int64_t finished() const { return run.finished + run.finished_before.value_or(0); }
  // How many more members need a node.
  std::int64_t missing() const;
  std::int64_t missing_in_role(const std::string& role) const;
  bool is_whole() const { return missing() == 0 && placed - unconfirmed + finished() >= minimum; }
  PodGroupPhase phase() const;

  // Every add has its remove.
  void add_member(Pod& pod) { count_member(pod, 1); }
  void remove_member(Pod& pod) { count_member(pod, -1); }
  void start_failed(const Pod& pod);
  // After each change to a member, once it is counted again.
  void member_changed(const Pod& pod, const PodBefore& before, Instant now);

 private:
  void count_member(Pod& pod, int sign);
  void member_placed(const Pod& pod);
  void member_went(const Pod& pod, const PodBefore& before);
};

}  // namespace alicorn::engine
