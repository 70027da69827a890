#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"
#include "model/spec_sharing.h"
#include "sim/cluster_listener.h"
#include "sim/job.h"
#include "sim/simulated_claims.h"

namespace alicorn::sim {

// Stands in for the API server, the kubelets and the jobs' controllers: it answers effects with facts. It reads no
// clock, and keeps nothing of a job that has ended.
class SimulatedCluster {
 public:
  enum class Gpus : std::uint8_t { Whole, Shared };

  // The listener, if any, must outlive the cluster.
  explicit SimulatedCluster(const std::vector<NodeSpec>& nodes, ClusterListener* listener = nullptr,
                            Gpus gpus = Gpus::Whole);

  void submit(Job job, Instant now);
  void carry_out(const Effects& effects, Instant now);
  void end_pods_due(Instant now);

  // What has happened since the last call, in order.
  std::vector<Fact> take_facts();

  // Returns kNever if no worker runs.
  Instant next_pod_end() const;
  std::size_t jobs_in(const std::string& namespace_name) const;

 private:
  // Pods are numbered as they are created, and a UID spells out that number.
  using PodNumber = std::uint64_t;
  enum class Role : std::uint8_t { Driver, Worker, Placeholder };

  // One attempt at a job. A broken gang begins another.
  struct Run {
    std::vector<PodNumber> pods;        // May include pods that have gone.
    std::vector<PodSpecPtr> succeeded;  // Only of a gang.
    int workers_running = 0;
    int workers_finished = 0;
    bool is_gang = false;  // A soft gang that times out never is.
    // The members that the current effects have deleted.
    bool lost_driver = false;
    std::vector<int> lost_ranks;
  };

  struct LiveJob {
    Job job;
    std::shared_ptr<const GangSpec> gang;
    int workers_created = 0;
    Run run;
  };

  struct LivePod {
    PodSpecPtr spec;
    LiveJob* job = nullptr;
    Role role = Role::Worker;
  };

  static PodNumber number_of(const PodSpec& pod);
  std::string next_uid() const;
  void add_pod(LiveJob& live, Role role, PodSpec spec);
  void create_pod(LiveJob& live, Role role, PodSpec spec, Instant now);
  void create_worker(LiveJob& live, int rank, Instant now);
  void create_workers(LiveJob& live, Instant now);
  void publish(LivePod& pod, PodSpec spec);
  void remove_pod(PodNumber number, PodEnd end, Instant now);
  void start_run(LiveJob& live, Instant now);
  void end_run(LiveJob& live, PodEnd end, Instant now);
  void remove_job(LiveJob& live, PodEnd end, Instant now);
  void recover_gang(LiveJob& live, Instant now);
  void drop_void_ends();

  WriteOutcome write(const Bind& bind, Instant now);
  WriteOutcome write(const CreatePlaceholder& create, Instant now);
  WriteOutcome write(const SetWaitingCondition& condition);
  WriteOutcome write(const FailPod& failure, Instant now);
  WriteOutcome write(const MarkVictim& mark);
  WriteOutcome write(const NameExtendedClaim& naming);
  WriteOutcome write(const DeletePod& deletion, Instant now);
  LivePod* find(const PodSpec& pod);
  LivePod* find_unchanged(const PodSpec& pod);

  ClusterListener* listener_;
  Gpus gpus_;
  SpecSharing sharing_;
  std::map<std::string, std::size_t> jobs_by_namespace_;
  absl::flat_hash_map<std::string_view, std::unique_ptr<LiveJob>> jobs_;  // The key points into the value.
  absl::flat_hash_map<PodNumber, LivePod> pods_;
  // All entries but the first may be of workers that have already gone.
  absl::btree_set<std::pair<Instant, PodNumber>> worker_ends_;
  std::vector<std::string> disrupted_gangs_;  // The jobs of which the current effects have deleted a member.
  PodNumber next_pod_ = 0;
  std::uint64_t revision_ = 0;
  SimulatedClaims claims_;
  std::vector<Fact> facts_;
};

}  // namespace alicorn::sim
