#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/pod.h"
#include "sim/replay/outcome.h"

namespace alicorn::sim {

// Records one queue's outcome. Whatever is recorded counts for the queues above it too.
class QueueRecorder {
 public:
  explicit QueueRecorder(std::string path, QueueRecorder* parent = nullptr);

  // Returns the recorder of a queue below this one. It and its ancestors are created if they are new.
  QueueRecorder& descendant(const std::string& path);
  const std::string& path() const { return outcome_.path; }
  void set_guarantee(ResourceMap guaranteed) { outcome_.guaranteed = std::move(guaranteed); }

  void count(std::int64_t QueueOutcome::* counter);
  // `pods` is 1 when the pod begins, and -1 when it ends.
  void change_waiting(const PodSpec& pod, int pods, Duration now);
  // `gpu_part` is that of the pod's job. It counts for a pod with a claim.
  void change_running(const PodSpec& pod, int gpu_part, int pods, Duration now);
  void add_wait(Duration wait) { waits_.push_back(wait); }
  void add_gang_start(Duration wait) { gang_starts_.push_back(wait); }
  void add_work_lost(const PodSpec& pod, int gpu_part, Duration ran_for);

  // Appends this queue's outcome, then those of the queues below it that had jobs.
  void finish(Duration end, std::vector<QueueOutcome>& outcomes);

 private:
  bool waits_below_guarantee() const;
  void advance_to(Duration now);

  QueueOutcome outcome_;
  QueueRecorder* parent_;
  std::map<std::string, QueueRecorder> children_;
  Duration since_{};
  Gauge waiting_pods_;
  SortedMap<std::int64_t> waiting_for_;  // How many waiting pods ask for each resource, placeholders included.
  SortedMap<Gauge> used_;                // As quotas count it, so a part of a GPU is a whole one.
  Gauge gpu_parts_;                      // In thousandths, with the whole GPUs.
  std::vector<Duration> waits_;          // Waits and gang starts reach the parent only in finish().
  std::vector<Duration> gang_starts_;
};

}  // namespace alicorn::sim
