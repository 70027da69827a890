#pragma once

#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/node.h"
#include "model/record.h"
#include "sim/cluster_listener.h"
#include "sim/replay/job_recorder.h"
#include "sim/replay/outcome.h"
#include "sim/replay/queue_recorder.h"

namespace alicorn::sim {

// Measures a replay. The cluster tells it of pods, and the engine's records say what became of each job.
class Recorder final : public ClusterListener {
 public:
  Recorder(Instant start, bool keeps_job_times) : start_(start), job_times_(keeps_job_times) {}

  void job_submitted(const Job& job, Instant now) override;
  void pod_created(const PodSpecPtr& pod, Instant now) override;
  void pod_started(const PodSpec& pod, Instant now) override;
  void pod_ended(const PodSpec& pod, PodEnd end, Instant now) override;
  void gang_broken(const Job& job, std::span<const PodSpecPtr> finished) override;
  void job_ended(const std::string& id, bool succeeded) override;
  // A step's records must come before its effects are carried out.
  void note(const Record& record);

  const JobCounts& jobs() const { return jobs_; }
  // When a pod was last created, started or ended.
  Instant last_change() const { return start_ + last_change_; }
  // Returns the jobs that have not ended, grouped by queue. The causes are left empty.
  std::vector<JobProblem> unfinished() const;

  ReplayOutcome finish(const std::vector<NodeSpec>& nodes, Instant end);

 private:
  struct LiveJob {
    JobRecorder::Ticket ticket;
    QueueRecorder* queue = nullptr;
    std::vector<PodSpecPtr> unqueued;        // The job's pods, until it has a queue.
    std::int64_t gang_members_to_start = 0;  // Positive only until a gang has first started.
    int gpu_part = 0;
    bool started = false;
    bool rejected = false;
  };

  Duration changed_at(Instant now) { return last_change_ = now - start_; }
  static void enqueue(LiveJob& job, QueueRecorder& queue, Duration now);
  void reject(LiveJob& job, const Record& record);

  Instant start_;
  Duration last_change_{};
  JobCounts jobs_;
  JobRecorder job_times_;
  absl::node_hash_map<std::string, LiveJob> live_;
  QueueRecorder root_{"root"};
  SortedMap<Gauge> held_;                         // The amounts that placeholders hold.
  std::map<std::string, JobProblem> rejections_;  // Keyed by the queue that the jobs asked for.
};

}  // namespace alicorn::sim
