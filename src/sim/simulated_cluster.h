#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"
#include "sim/job.h"

namespace alicorn::sim {

// Stands in for the API server, the kubelets and the jobs' controllers: it answers effects with facts. It reads no
// clock, and keeps nothing of a job that has ended.
class SimulatedCluster {
 public:
  explicit SimulatedCluster(const std::vector<NodeSpec>& nodes);

  void submit(Job job, Instant now);
  void carry_out(const Effects& effects, Instant now);
  void end_pods_due(Instant now);

  // What has happened since the last call, in order.
  std::vector<Fact> take_facts();

  // kNever if no worker runs.
  Instant next_pod_end() const;
  std::size_t jobs_in(const std::string& namespace_name) const;

 private:
  struct LiveJob {
    Job job;
    std::string driver_uid;
    std::set<std::string> worker_uids;
    int workers_created = 0;
  };

  std::string create_pod(const Job& job, const std::string& role, const PodTemplate& pod, Instant now);
  void create_worker(LiveJob& live, Instant now);
  void create_workers(LiveJob& live, Instant now);
  void publish(PodSpec pod);
  void remove_pod(const std::string& uid);
  void remove_job(const std::string& id);

  WriteOutcome write(const Bind& bind, Instant now);
  WriteOutcome write(const SetWaitingCondition& condition);
  WriteOutcome write(const FailPod& failure);
  WriteOutcome write(const MarkVictim& mark);
  WriteOutcome write(const DeletePod& deletion, Instant now);
  bool is_current(const PodSpec& pod) const;

  std::map<std::string, std::size_t> jobs_by_namespace_;
  std::map<std::string, LiveJob> jobs_;
  std::map<std::string, PodSpecPtr> pods_;           // By UID.
  std::multimap<Instant, std::string> worker_ends_;  // May name workers that have gone early.
  std::uint64_t revision_ = 0;
  std::vector<Fact> facts_;
};

}  // namespace alicorn::sim
