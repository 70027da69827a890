#include "engine/state/applications.h"

#include <algorithm>

#include "engine/state/accounts.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

// The application that a namespace's unnamed pods share can go between Running and Completing for months.
constexpr std::size_t kMaxHistory = 64;

std::optional<ApplicationState> verdict_on(const Application& application) {
  return application.spark ? application.spark->verdict : std::nullopt;
}

}  // namespace

Application* Applications::find(const std::string& id) {
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : &found->second;
}

std::vector<Application*> Applications::by_id() {
  std::vector<Application*> sorted;
  sorted.reserve(live_.size());
  for (auto& [id, application] : live_) sorted.push_back(&application);
  std::ranges::sort(sorted, {}, &Application::id);
  return sorted;
}

std::map<ApplicationState, std::size_t> Applications::counts_by_state() const {
  std::map<ApplicationState, std::size_t> counts = finished_.counts();
  counts.insert(rejected_.counts().begin(), rejected_.counts().end());
  for (const auto& [id, application] : live_) ++counts[application.state];
  return counts;
}

Application& Applications::admit(Admission admission, Instant now) {
  Queue& queue = queues_.ensure(admission.queue);
  queues_.apply_namespace_quota(queue, *admission.space);

  const std::string& id = admission.originator->membership.application_id;
  Application& application = live_[id];
  application.id = id;
  application.queue = &queue;
  application.user = std::move(admission.user);
  application.originator = admission.originator;
  application.submitted = now;
  queue.applications.add(application);
  accounts::open(application, names_);
  enter(application, ApplicationState::Accepted, now);
  return application;
}

void Applications::record_rejection(const PodSpec& pod, const User& user, const std::string& message, Instant now) {
  rejected_.add({.id = pod.membership.application_id,
                 .user = user,
                 .state = ApplicationState::Rejected,
                 .history = {{.at = now, .state = ApplicationState::Rejected}},
                 .rejection = message,
                 .submitted = std::min(now, pod.created),
                 .finished = now},
                NamespacedName("", pod.membership.application_id));
}

void Applications::pod_joins(Application& application, const PodSpec& pod, Instant now) {
  spark_runs_.pod_joins(application, pod);
  application.submitted = std::min(application.submitted, pod.created);
  if (application.state != ApplicationState::Completing) return;
  // The choice of a group lapses with the last pod.
  accounts::close(application);
  accounts::open(application, names_);
  enter(application, ApplicationState::Running, now);
}

void Applications::settle(Application& application, Instant now) {
  if (application.pods.empty()) {
    totals::set_counts_in_accounts(application, false);
    enter(application, ApplicationState::Completing, now);
  } else if (!application.used.empty()) {
    totals::set_counts_in_accounts(application, true);
    enter(application, ApplicationState::Running, now);
  }
}

void Applications::spark_job_seen(const std::shared_ptr<const SparkJobSpec>& job, Instant now) {
  spark_runs_.jobs().seen({job->namespace_name, job->name}, job);
  const NamespacedName run = {job->namespace_name, job->run};
  Application* application = spark_runs_.application_of(run);
  if (application != nullptr) application->spark->verdict = job->verdict;
  if (!job->verdict) return;
  if (application == nullptr) {
    amend_finished(run, *job->verdict, now);
  } else if (application->state == ApplicationState::Completing) {
    end_at(*application, now);
  }
}

// An operator that is behind can give its verdict after the application has ended by itself.
void Applications::amend_finished(const NamespacedName& run, ApplicationState verdict, Instant now) {
  const ApplicationRow* finished = finished_.find(run);
  if (finished == nullptr || finished->state == verdict) return;
  ApplicationRow row = *finished;
  row.state = verdict;
  row.history.push_back({.at = now, .state = verdict});
  finished_.add(std::move(row), run);
}

void Applications::expire(Instant now) {
  while (!completing_.empty() && completing_.begin()->first.first <= now) finish(*completing_.begin()->second, now);
  finished_.expire(now);
  rejected_.expire(now);
}

Instant Applications::next_expiry() const {
  const Instant completion = completing_.empty() ? kNever : completing_.begin()->first.first;
  return std::min({completion, finished_.next_expiry(), rejected_.next_expiry()});
}

void Applications::enter(Application& application, ApplicationState state, Instant now) {
  using enum ApplicationState;
  if (application.state == state) return;
  std::vector<StateChange>& history = application.history;
  if (application.state == Running) totals::remove_running(*application.queue);
  if (application.state == Completing) completing_.erase({application.ends_at, application.id});

  application.state = state;
  if (history.size() == kMaxHistory) history.erase(history.begin());
  history.push_back({.at = now, .state = state});

  if (state == Running) totals::add_running(*application.queue);
  if (state == Completing) end_at(application, verdict_on(application) ? now : now + kCompletingTime);
}

void Applications::end_at(Application& application, Instant when) {
  completing_.erase({application.ends_at, application.id});
  application.ends_at = when;
  completing_[{when, application.id}] = &application;
}

void Applications::finish(Application& application, Instant now) {
  enter(application, verdict_on(application).value_or(ApplicationState::Completed), now);
  finished_.add(row_of(application), application.spark ? std::optional(application.spark->run) : std::nullopt);
  spark_runs_.unlink(application);
  accounts::close(application);
  Queue& queue = *application.queue;
  queue.applications.remove(application);
  live_.erase(live_.find(application.id));
  queues_.prune(queue);
}

}  // namespace alicorn::engine
