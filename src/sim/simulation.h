#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "sim/job.h"
#include "sim/simulated_cluster.h"

namespace alicorn::sim {

// A source of jobs, with a namespace of its own. Counts and times vary around the given ones by up to a half.
struct Tenant {
  Job typical_job;  // Its id is the prefix of each job's id.
  std::size_t jobs_at_start = 0;
  Duration between_jobs{};    // Must be positive.
  std::size_t most_jobs = 0;  // No job is submitted while this many are live, which bounds memory.
};

// A job that is submitted just as it is given, at fixed times.
struct RecurringJob {
  Job job;           // Its id is the prefix of each job's id.
  Duration first{};  // After the start.
  Duration period{};
  std::size_t most_jobs = 0;  // It is left out while this many are live in its namespace, which bounds memory.
};

struct Scenario {
  std::vector<NodeSpec> nodes;
  std::vector<Tenant> tenants;
  std::vector<RecurringJob> recurring_jobs;
  std::vector<PodSpec> foreign_pods;  // These pods are bound, and never end.
};

// A cluster to which jobs keep coming. The same seed, times and effects give the same facts.
class Simulation {
 public:
  Simulation(Scenario scenario, std::uint64_t seed, Instant start);

  // Lets everything happen that is due by `now`, then carries out the effects. Returns all new facts, in order.
  std::vector<Fact> step(const Effects& effects, Instant now);

  // Returns the time of the next job arrival or pod end.
  Instant next_event() const;

 private:
  struct Arrival {
    bool is_recurring = false;
    std::size_t index = 0;  // Of the recurring job, or else of the tenant.
  };

  void submit_recurring_job(std::size_t index, Instant now);
  void submit_job(const Tenant& tenant, Instant now);
  void plan_arrival(std::size_t tenant, Instant after);
  std::int64_t around(std::int64_t typical);

  std::vector<Tenant> tenants_;
  std::vector<RecurringJob> recurring_jobs_;
  SimulatedCluster cluster_;
  std::vector<Fact> unreported_;
  std::mt19937_64 random_;
  std::multimap<Instant, Arrival> arrivals_;  // The next of each tenant and of each recurring job.
  std::uint64_t jobs_submitted_ = 0;
};

}  // namespace alicorn::sim
