#include "engine/state/applications.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "engine/state/accounts.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

// The application that a namespace's unnamed pods share can go between Running and Completing for months.
constexpr std::size_t kMaxHistory = 64;

std::optional<ApplicationState> verdict_on(const Application& application) {
  return application.spark ? application.spark->verdict : std::nullopt;
}

std::unique_ptr<Gang> make_gang(const PodSpecPtr& declared_by, ResourceNames& names) {
  auto gang = std::make_unique<Gang>();
  gang->declared_by = declared_by;
  gang->total = Resources(gang->spec().total, names);
  for (const TaskGroupSpec& group : gang->spec().groups) {
    gang->groups.push_back({.spec = &group,
                            .size = Resources(group.size, names),
                            .topology = group.topology->is_set() ? group.topology : declared_by->membership->topology});
  }
  for (TaskGroup& group : gang->groups) gang->groups_by_name[group.spec->name] = &group;
  return gang;
}

NamespacedName rejection_key(const PodSpec& pod) {
  const auto [namespace_name, id, queue, user, pod_group] = ApplicationIdentity::of(pod);
  return {std::string(namespace_name),
          fmt::format("{:?} {:?} {:?} {}", id, queue, user, pod_group ? name_of(*pod_group) : "")};
}

// All that an explanation needs. The rest of a pod can be large, and its row outlasts it by days.
PodSpecPtr summary_for_archive(const PodSpec& pod) {
  return std::make_shared<const PodSpec>(PodSpec{
      .namespace_name = pod.namespace_name,
      .name = pod.name,
      .created = pod.created,
      .membership =
          Membership{.application_id = pod.membership->application_id, .user = {.name = pod.membership->user.name}},
      .requests = pod.requests});
}

// The state that the application's pods and gang call for.
ApplicationState due_state(const Application& application) {
  using enum ApplicationState;
  const GangPhase phase = application.gang ? application.gang->phase : GangPhase::Over;
  if (phase == GangPhase::Failing) return Failing;
  if (!application.has_real_pods()) return Completing;
  if (application.state == Running) return Running;
  if (phase == GangPhase::Resuming) return Resuming;
  return application.has_placed_real_pods() || phase == GangPhase::Formed ? Running : Accepted;
}

}  // namespace

std::vector<Application*> Applications::by_id() {
  std::vector<Application*> sorted;
  sorted.reserve(live_.size());
  for (auto& [id, application] : live_) sorted.push_back(&application);
  std::ranges::sort(sorted, {}, &Application::id);
  return sorted;
}

std::map<ApplicationState, std::size_t> Applications::archived_by_state() const {
  std::map<ApplicationState, std::size_t> counts = finished_.counts();
  counts.insert(rejected_.counts().begin(), rejected_.counts().end());
  return counts;
}

Application& Applications::admit(Admission admission, Instant now) {
  Queue& queue = queues_.ensure(admission.queue);
  queues_.apply_namespace_quota(queue, *admission.space);

  std::unique_ptr<Gang> gang = admission.declares_gang ? make_gang(admission.declares_gang, names_) : nullptr;
  Application& application = live_.add(admission.originator, std::move(gang), queue.path == kRecoveryQueue);
  application.queue = &queue;
  if (admission.originator->membership->pod_group) {
    application.pod_group = std::make_unique<PodGroup>();
    application.pod_group->key = group_key_of(*admission.originator);
  }
  application.user = std::move(admission.user);
  application.submitted = now;
  queue.applications.add(application);
  ++journal_.counters().applications_accepted;
  journal_.application_submitted(application);
  journal_.application_queued(application, RecordChange::Add);
  open_accounts(application);
  enter(application, ApplicationState::Accepted, now);
  return application;
}

const ApplicationRow* Applications::rejection_of(const PodSpec& pod) const {
  return rejected_.find(rejection_key(pod));
}

// A rejection must not be taken for news of another application, whether that is live or rejected.
std::string Applications::id_for_rejection(const PodSpec& pod) {
  const ApplicationRow* earlier = rejection_of(pod);
  return live_.unused_id(ApplicationIdentity::of(pod), [&](const std::string& id) {
    return find(id) != nullptr || (rejected_.has_id(id) && (earlier == nullptr || earlier->id != id));
  });
}

void Applications::record_rejection(const PodSpecPtr& pod, const User& user, const std::string& message,
                                    std::vector<RuleOutcome> placement, Instant now) {
  const std::string id = id_for_rejection(*pod);
  journal_.application_rejected(id, *pod, message);
  ++journal_.counters().pods_rejected;
  if (rejection_of(*pod) == nullptr) ++journal_.counters().applications_rejected;
  rejected_.add({.id = id,
                 .namespace_name = pod->namespace_name,
                 .user = user,
                 .state = ApplicationState::Rejected,
                 .history = {{.at = now, .state = ApplicationState::Rejected}},
                 .rejection = message,
                 .placement = std::move(placement),
                 .rejected_pod = summary_for_archive(*pod),
                 .created = pod->created,
                 .submitted = std::min(now, pod->created),
                 .finished = now,
                 .first_pod = pod->name},
                rejection_key(*pod));
}

void Applications::pod_joins(Application& application, const PodSpec& pod, Instant now) {
  if (pod.membership->placeholder) return;
  spark_runs_.pod_joins(application, pod);
  application.submitted = std::min(application.submitted, pod.created);
  if (application.state != ApplicationState::Completing) return;
  if (application.pods.empty()) {  // The choice of a group lapses with the last pod.
    close_accounts(application);
    open_accounts(application);
  }
  enter(application, ApplicationState::Running, now);
}

void Applications::has_run(Application& application, Instant since, Instant now) {
  if (application.state == ApplicationState::Accepted) enter(application, ApplicationState::Running, now);
  if (application.running_since()) application.history.back().at = since;
}

void Applications::stop_waiting_for_pods(Application& application, Instant now) {
  if (application.ends_at <= now) return;
  end_at(application, now);
  if (application.gang) review_gang_at(application, now);
}

void Applications::end_idle_in(const std::function<bool(const std::string&)>& is_deleted, Instant now) {
  std::vector<Application*> idle;
  for (const auto& [end, application] : completing_) {
    if (is_deleted(application->namespace_name())) idle.push_back(application);
  }
  for (Application* application : idle) stop_waiting_for_pods(*application, now);
}

void Applications::settle(Application& application, Instant now) {
  const ApplicationState before = application.state;
  if (!application.used.empty() || application.nominees != 0)
    journal_.application_limited(application, RecordDetail::None);
  enter(application, due_state(application), now);
  settle_slots(application);
  const bool ending = application.state == ApplicationState::Failing || before == ApplicationState::Completing;
  if (ending) end_at(application, application.pods.empty() ? now : application.ends_at);

  if (application.has_gang()) review_gang_at(application, Instant());
}

void Applications::settle_slots(Application& application) {
  using enum ApplicationState;
  const bool has_room = !application.used.empty() || application.nominees != 0;
  const bool ending = application.state == Completing || application.state == Failing;
  totals::set_has_slot(application, application.keeps_slot_without_room() || (has_room && !ending));
}

void Applications::open_accounts(Application& application) {
  accounts::open(application, names_);
  journal_.group_linked(application, RecordChange::Set);
}

void Applications::close_accounts(Application& application) {
  journal_.group_linked(application, RecordChange::Remove);
  accounts::close(application);
}

void Applications::review_gang_at(Application& application, Instant when) {
  if (application.review_at == when) return;
  Reviews& reviews = application.gang ? gang_reviews_ : pod_group_reviews_;
  reviews.erase({application.review_at, application.id});
  application.review_at = when;
  if (when != kNever) reviews[{when, application.id}] = &application;
}

Application* Applications::take_gang_due(Instant now) { return take_due(gang_reviews_, now); }
Application* Applications::take_pod_group_due(Instant now) { return take_due(pod_group_reviews_, now); }

Application* Applications::take_due(const Reviews& reviews, Instant now) {
  if (reviews.empty() || reviews.begin()->first.first > now) return nullptr;
  Application* application = reviews.begin()->second;
  review_gang_at(*application, kNever);
  return application;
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
    stop_waiting_for_pods(*application, now);
  }
}

// An operator that is behind can give its verdict after the application has ended by itself.
void Applications::amend_finished(const NamespacedName& run, ApplicationState verdict, Instant now) {
  const ApplicationRow* finished = finished_.find(run);
  if (finished == nullptr) return;
  ApplicationRow row = *finished;
  const Ending ending = row.ending.value_or(Ending());
  row.ending = with_verdict(ending, verdict);
  if (row.state == verdict && row.ending->outcome == ending.outcome) return;
  row.state = verdict;
  row.history.push_back({.at = now, .state = verdict});
  finished_.add(std::move(row), run);
}

bool Applications::expire(Instant now) {
  const std::size_t live_before = live_.size();
  while (!completing_.empty() && completing_.begin()->first.first <= now) finish(*completing_.begin()->second, now);
  finished_.expire(now);
  rejected_.expire(now);
  return live_.size() != live_before;
}

Instant Applications::next_expiry() const {
  const auto first_of = [](const auto& by_time) { return by_time.empty() ? kNever : by_time.begin()->first.first; };
  return std::min({first_of(completing_), first_of(gang_reviews_), first_of(pod_group_reviews_),
                   finished_.next_expiry(), rejected_.next_expiry()});
}

void Applications::enter(Application& application, ApplicationState state, Instant now) {
  using enum ApplicationState;
  if (application.state == state) return;
  std::vector<StateChange>& history = application.history;
  if (application.state == Completing) completing_.erase({application.ends_at, application.id});

  application.state = state;
  if (history.size() == kMaxHistory) history.erase(history.begin());
  history.push_back({.at = now, .state = state});

  journal_.application_entered(application, state, state == Failing ? "ResourceReservationTimeout" : "");
  if (state == Completing) end_at(application, verdict_on(application) ? now : now + kCompletingTime);
}

void Applications::end_at(Application& application, Instant when) {
  completing_.erase({application.ends_at, application.id});
  application.ends_at = when;
  if (application.pods.empty()) completing_[{when, application.id}] = &application;
}

void Applications::finish(Application& application, Instant now) {
  using enum ApplicationState;
  completing_.erase({application.ends_at, application.id});
  if (application.has_gang()) review_gang_at(application, kNever);
  enter(application, application.state == Failing ? Failed : verdict_on(application).value_or(Completed), now);
  const auto run = application.spark ? std::optional(application.spark->run) : std::nullopt;
  journal_.application_finished(application, finished_.add(row_of(application), run));
  spark_runs_.unlink(application);
  close_accounts(application);
  journal_.application_queued(application, RecordChange::Remove);
  Queue& queue = *application.queue;
  queue.applications.remove(application);
  live_.erase(application);
  queues_.prune(queue);
}

}  // namespace alicorn::engine
