#include "sim/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "base/check.h"

namespace alicorn::sim {

Simulation::Simulation(Scenario scenario, std::uint64_t seed, Instant start)
    : tenants_(std::move(scenario.tenants)),
      recurring_jobs_(std::move(scenario.recurring_jobs)),
      cluster_(scenario.nodes),
      random_(seed) {
  for (PodSpec& pod : scenario.foreign_pods) {
    pod.created = pod.bound_at = start;
    unreported_.emplace_back(PodSeen{std::make_shared<const PodSpec>(std::move(pod))});
  }
  for (std::size_t tenant = 0; tenant < tenants_.size(); ++tenant) {
    check(tenants_[tenant].between_jobs > Duration::zero(), "a tenant's jobs would all arrive at once");
    for (std::size_t job = 0; job < tenants_[tenant].jobs_at_start; ++job) submit_job(tenants_[tenant], start);
    plan_arrival(tenant, start);
  }
  for (std::size_t index = 0; index < recurring_jobs_.size(); ++index) {
    check(recurring_jobs_[index].period > Duration::zero(), "a recurring job would recur at once");
    arrivals_.emplace(start + recurring_jobs_[index].first, Arrival{.is_recurring = true, .index = index});
  }
}

std::vector<Fact> Simulation::step(const Effects& effects, Instant now) {
  while (!arrivals_.empty() && arrivals_.begin()->first <= now) {
    const auto [at, arrival] = *arrivals_.begin();
    arrivals_.erase(arrivals_.begin());
    cluster_.end_pods_due(at);
    if (arrival.is_recurring) {
      submit_recurring_job(arrival.index, at);
    } else {
      submit_job(tenants_[arrival.index], at);
      plan_arrival(arrival.index, at);
    }
  }
  cluster_.end_pods_due(now);
  cluster_.carry_out(effects, now);
  std::vector<Fact> facts = cluster_.take_facts();
  std::ranges::move(std::exchange(unreported_, {}), std::back_inserter(facts));
  return facts;
}

Instant Simulation::next_event() const {
  return std::min(cluster_.next_pod_end(), arrivals_.empty() ? kNever : arrivals_.begin()->first);
}

void Simulation::submit_recurring_job(std::size_t index, Instant now) {
  const RecurringJob& recurring = recurring_jobs_[index];
  arrivals_.emplace(now + recurring.period, Arrival{.is_recurring = true, .index = index});
  if (cluster_.jobs_in(recurring.job.namespace_name) >= recurring.most_jobs) return;
  Job job = recurring.job;
  job.id += fmt::format("-{:04}", ++jobs_submitted_);
  cluster_.submit(std::move(job), now);
}

void Simulation::submit_job(const Tenant& tenant, Instant now) {
  if (cluster_.jobs_in(tenant.typical_job.namespace_name) >= tenant.most_jobs) return;
  Job job = tenant.typical_job;
  job.id += fmt::format("-{:04}", ++jobs_submitted_);
  job.workers = static_cast<int>(around(job.workers));
  job.worker_runs_for = Duration(around(job.worker_runs_for.count()));
  cluster_.submit(std::move(job), now);
}

void Simulation::plan_arrival(std::size_t tenant, Instant after) {
  arrivals_.emplace(after + Duration(around(tenants_[tenant].between_jobs.count())), Arrival{.index = tenant});
}

// No standard distribution is used, since the C++ standard fixes a generator's output but not a distribution's.
std::int64_t Simulation::around(std::int64_t typical) {
  const std::int64_t half = typical / 2;
  return typical - half + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>((2 * half) + 1));
}

}  // namespace alicorn::sim
