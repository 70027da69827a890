#include "sim/replay/replay.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/check.h"
#include "sim/replay/estimate_sampler.h"
#include "sim/replay/recorder.h"
#include "sim/simulated_cluster.h"

namespace alicorn::sim {
namespace {

// The engine takes the start of 1970 for "not set".
constexpr Instant kReplayStart(std::chrono::days(1));

constexpr const char* kOpenQueues = R"(partitions:
  - name: default
    placementrules:
      - {name: provided, create: true}
      - {name: tag, value: namespace, create: true}
    queues:
      - {name: root, submitacl: "*"}
)";

std::string why_stuck(const Engine& engine, const std::string& job) {
  const std::optional<ApplicationExplanation> explanation = engine.explain_application(job);
  if (!explanation) return "it is in no queue";
  return explanation->waiting.empty() ? explanation->summary : explanation->waiting.front().first.summary;
}

SimulatedCluster::Gpus gpus_of(const Workload& workload) {
  const bool any_part = std::ranges::any_of(workload.jobs.templates, [](const Job& job) { return job.gpu_part != 0; });
  return any_part ? SimulatedCluster::Gpus::Shared : SimulatedCluster::Gpus::Whole;
}

class Replay {
 public:
  Replay(const Workload& workload, const ReplayOptions& options)
      : workload_(workload), options_(options), to_submit_(workload.jobs.submissions) {}

  ReplayOutcome run(std::shared_ptr<const Configuration> configuration) {
    step({TimeIs{now_}, ConfigurationChanged{std::move(configuration)}});
    const Instant limit = kReplayStart + options_.until;
    for (; now_ <= limit; now_ = std::min({next_submission(), cluster_.next_pod_end(), wake_at_})) {
      cluster_.end_pods_due(now_);
      while (next_submission() <= now_) submit_next();
      settle();
      estimates_.sample(engine_);
      if (options_.at_rest) options_.at_rest(engine_);
    }

    const bool cut_short = now_ != kNever && (!to_submit_.empty() || recorder_.jobs().unfinished() > 0);
    ReplayOutcome outcome = recorder_.finish(workload_.nodes, cut_short ? limit : recorder_.last_change());
    outcome.cut_short = cut_short;
    outcome.estimates = estimates_.finish();
    if (!cut_short) outcome.stuck = recorder_.unfinished();
    for (JobProblem& problem : outcome.stuck) problem.cause = why_stuck(engine_, problem.first_job);
    return outcome;
  }

 private:
  Instant next_submission() const {
    if (to_submit_.empty()) return kNever;
    return options_.all_at_once ? kReplayStart : kReplayStart + to_submit_.front().at;
  }

  void submit_next() {
    const Submission& submission = to_submit_.front();
    to_submit_ = to_submit_.subspan(1);
    Job job = workload_.jobs.templates[submission.job_template];
    job.id = submission.id;
    job.workers = submission.workers;
    job.worker_runs_for = submission.worker_runs_for;
    if (!options_.ignores_limits) job.limit = submission.limit;
    estimates_.job_submitted(job.id);
    cluster_.submit(std::move(job), now_);
  }

  // Steps until neither the engine nor the cluster has anything more to do at this time.
  void settle() {
    for (auto facts = cluster_.take_facts(); !facts.empty() || wake_at_ <= now_; facts = cluster_.take_facts()) {
      facts.insert(facts.begin(), TimeIs{now_});
      step(facts);
    }
  }

  void step(const std::vector<Fact>& facts) {
    const Effects effects = engine_.step(facts);
    for (const Record& record : engine_.take_report().records) recorder_.note(record);
    wake_at_ = kNever;
    for (const Effect& effect : effects) {
      if (const auto* wake = std::get_if<WakeAt>(&effect)) wake_at_ = wake->when;
      if (const auto* bind = std::get_if<Bind>(&effect)) estimates_.pod_bound(*bind->pod, now_);
      if (const auto* failure = std::get_if<FailPod>(&effect))
        estimates_.job_failed(failure->pod->membership->application_id);
    }
    cluster_.carry_out(effects, now_);
    if (options_.after_step) options_.after_step(engine_, now_ - kReplayStart, recorder_.jobs());
  }

  const Workload& workload_;
  const ReplayOptions& options_;
  std::span<const Submission> to_submit_;
  Instant now_ = kReplayStart;
  Instant wake_at_ = kNever;
  Recorder recorder_{kReplayStart, options_.keeps_job_times};
  EstimateSampler estimates_{options_.estimate_work, std::ssize(to_submit_)};
  SimulatedCluster cluster_{workload_.nodes, &recorder_, gpus_of(workload_)};
  Engine engine_{nullptr, WaitStatuses::Omitted, Engine::kAdmissionsPerStep};
};

}  // namespace

ReplayOutcome replay(const Workload& workload, std::shared_ptr<const Configuration> configuration,
                     const ReplayOptions& options) {
  if (!workload.levels.empty()) {
    auto with_levels = std::make_shared<Configuration>(*configuration);
    with_levels->settings.topology_levels = workload.levels;
    configuration = std::move(with_levels);
  }
  return Replay(workload, options).run(std::move(configuration));
}

std::shared_ptr<const Configuration> open_queues() {
  const auto loaded = load_configuration({}, {.data = {{"queues.yaml", kOpenQueues}}}, nullptr);
  check(loaded.has_value(), "the open queues are not valid");
  return loaded->configuration;
}

}  // namespace alicorn::sim
