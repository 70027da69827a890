#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "engine/admission/admitter.h"
#include "engine/audit.h"
#include "engine/commit/hand_over.h"
#include "engine/gangs/pod_group_controller.h"
#include "engine/observer.h"
#include "engine/pass.h"
#include "engine/report/demand.h"
#include "engine/report/estimate_events.h"
#include "engine/report/snapshot.h"
#include "engine/report/view_builder.h"
#include "engine/state/pod_times.h"

namespace alicorn {

// Wires the parts together and calls each in order. It decides nothing itself.
class Engine::Parts {
 public:
  Parts(Probe* probe, WaitStatuses statuses, std::size_t admissions_per_step)
      : probe_(probe), wait_statuses_(statuses), admissions_per_step_(admissions_per_step) {}

  void observe(std::span<const Fact> facts) {
    take_report();
    for (const Fact& fact : facts) std::visit([this](const auto& f) { apply(f); }, fact);
    state_.device_sync().run();
    index_.follow_storage();
    if (!ready()) return;
    state_.refresh_profiles();
    state_.nominations().expire();
    admit();
    if (!admitter_.is_busy() && state_.applications().expire(state_.now())) admit();
    if (admitter_.is_busy()) return;
    binder_.retry_due();
    state_.expire_limits();
    state_.refresh_order();
  }

  Effects decide() {
    if (state_.standing_by()) {
      std::erase_if(out_, is_event);
      if (ready()) wake_at(admitter_.is_busy() ? state_.now() : next_admission());
    } else if (ready() && admitter_.is_busy()) {
      wake_at(state_.now());
    } else if (ready()) {
      const bool yielded = !admitter_.recovering() && schedule() == engine::Pass::End::Yielded;
      if (!yielded && next_survey() <= state_.now()) survey();
      if (wait_events_.next_due() <= state_.now()) post_wait_events();
      if (estimate_events_.next_due() <= state_.now()) estimate_events_.post_due(estimator());
      binder_.send_claim_writes();
      evictor_.send_due();
      placeholders_.send_due();
      group_phases_.send_due();
      statuses_.send_due();
      wake_at(yielded ? state_.now() : next_deadline());
    }
    return std::exchange(out_, {});
  }

  Report take_report() { return std::exchange(state_.journal().report(), {}); }

  UsageChanges take_usage() { return {state_.meter().take_changes(), ready(), state_.standing_by()}; }

  std::vector<UsageChange> running_usage() {
    std::vector<UsageChange> changes;
    state_.pods().for_each([&](const engine::Pod& pod) { engine::UsageMeter::add_beginning(pod, changes); });
    return changes;
  }

  bool ready() const { return state_.configuration() && observer_.synced(); }
  bool is_synced() const { return ready() && !(admitter_.is_busy() && admitter_.recovering()); }

  engine::Estimator estimator() const { return {state_, forecast_.get()}; }
  engine::Explainer explainer() {
    return {state_, backlog_, planner_, index_, binder_.volumes(), binder_.claims(), estimator()};
  }

  ClusterView view(ViewScope scope) {
    ClusterView view = engine::build_view(state_, backlog_, planner_, index_, binder_.volumes(), scope);
    engine::Estimator estimates = estimator();
    for (ApplicationRow& row : view.applications) row.estimate = estimates.of(*state_.applications().find(row.id));
    view.started = started_;
    view.now = state_.now();
    view.synced = is_synced();
    return view;
  }

  Snapshot snapshot(std::size_t most_objects) { return engine::snapshot(state_, most_objects); }
  std::optional<std::uint64_t> changes_while_pods_wait() const {
    return ready() && !state_.standing_by() && !backlog_.refused().empty() ? std::optional(changes()) : std::nullopt;
  }

  History history() const { return state_.history(); }
  std::optional<ExpectedEnd> expected_end(const std::string& pod_uid) {
    const engine::Pod* pod = state_.pods().find(pod_uid);
    if (pod == nullptr || pod->node == nullptr) return std::nullopt;
    return engine::expected_end_of(*pod, state_.run_times(), state_.now());
  }
  std::uint64_t work_done() { return index_.work().visits; }
  std::vector<std::string> audit() { return engine::audit(state_, backlog_, index_, tables_); }

  void forget_refusals() {
    for (engine::ClassState* pod_class : backlog_.all_classes()) {
      if (!pod_class->wait) continue;
      pod_class->first_pod_set().shape().attached() = {};
      pod_class->memory.reset();
      backlog_.reopen(*pod_class);
    }
    pass_.forget_backfill();
  }

 private:
  static constexpr Duration kSurveyInterval = std::chrono::seconds(1);
  // A survey visits every waiting pod. This keeps it to about a hundredth of a core, however many there are.
  static constexpr Duration kPausePerSurveyedPod = std::chrono::microseconds(30);

  void admit() {
    admitter_.run(admissions_per_step_);
    if (admitter_.is_busy()) return;
    gangs_.review_due();
    pod_groups_.review_due();
  }

  engine::Pass::End schedule() {
    gangs_.review_due();

    if (const auto plans = std::exchange(handed_over_, nullptr)) {
      engine::adopt_pasts(*plans, state_);
      pod_groups_.review_due();  // A group's past bears on which of its members a hold is for.
      engine::adopt_holds(*plans, state_);
    }
    while (const auto cut = quotas_.next_cut()) committer_.commit(*cut);
    return pass_.run();
  }

  void apply(const TimeIs& fact) {
    state_.advance_to(fact.now);
    if (started_ == Instant()) started_ = fact.now;
  }

  void apply(const ConfigurationChanged& fact) {
    state_.configure(fact.configuration);
    index_.set_policy(state_.partition().node_sort, tables_.resources);
    index_.set_topology_levels(fact.configuration->settings.topology_levels);
    quotas_.reconfigure();
    gangs_.make_all_due();
    admitter_.reconsider_deferred();
  }

  void apply(const StandingBy& /*fact*/) { state_.set_standing_by(true); }

  void apply(const TakingOver& /*fact*/) {
    state_.set_standing_by(false);
    for (const Source source : kSources) observer_.apply(ListStarted{source});
    admitter_.reconsider_deferred();
    admitter_.recover_again();
    gangs_.make_all_due();
  }

  void apply(const WriteEnded& fact) {
    binder_.write_ended(fact);
    if (statuses_.awaits(fact.id)) statuses_.write_ended(fact);
    if (evictor_.awaits(fact.id)) evictor_.write_ended(fact);
    if (placeholders_.awaits(fact.id)) placeholders_.write_ended(fact);
    if (group_phases_.awaits(fact.id)) group_phases_.write_ended(fact);
  }

  void apply(const HistoryLoaded& fact) { state_.load(*fact.history); }
  void apply(const PlansHandedOver& fact) { handed_over_ = fact.plans; }
  void apply(const ForecastMade& fact) {
    forecast_ = fact.forecast;
    estimate_events_.forecast_changed();
  }
  void apply(const GroupsLookedUp& fact) { admitter_.apply(fact); }

  void apply(const auto& fact_about_objects) { observer_.apply(fact_about_objects); }

  void wake_at(Instant when) {
    if (when != kNever) out_.emplace_back(WakeAt{std::max(when, state_.now())});
  }

  Instant next_admission() { return std::min(admitter_.next_deadline(), state_.applications().next_expiry()); }

  Instant next_deadline() {
    return std::min({next_admission(), binder_.next_retry(), statuses_.next_due(), evictor_.next_due(),
                     group_phases_.next_due(), state_.nominations().next_expiry(), state_.device_sync().next_deadline(),
                     backlog_.refused().next_retry(), quotas_.next_deadline(), state_.next_order_refresh(),
                     state_.limit_timers().next(), pass_.next_backfill(), wait_events_.next_due(),
                     estimate_events_.next_due(), next_survey()});
  }

  // A refusal is a change too: it can come later than the change that caused it, once the bind window has room.
  std::uint64_t changes() const { return state_.changes() + backlog_.refused().added(); }

  Instant next_survey() const {
    if (wait_statuses_ == WaitStatuses::Omitted) return kNever;
    return !backlog_.refused().empty() && changes() != changes_surveyed_ ? survey_allowed_at_ : kNever;
  }

  void survey() {
    const engine::Demand demand = engine::survey_demand(state_, backlog_);
    for (const auto& [pod, condition] : demand.new_conditions) statuses_.set_condition(*pod, condition);
    wait_events_.survey(demand.pods);
    const auto pods = static_cast<Duration::rep>(demand.pods.size());
    survey_allowed_at_ = state_.now() + std::max(kSurveyInterval, pods * kPausePerSurveyedPod);
    changes_surveyed_ = changes();
  }

  void post_wait_events() {
    engine::Explainer explanations = explainer();
    wait_events_.post_due(explanations);
  }

  Probe* probe_;
  WaitStatuses wait_statuses_;
  std::size_t admissions_per_step_;
  Effects out_;
  engine::InternTables tables_;
  engine::NodeIndex index_{tables_.rules};
  engine::Backlog backlog_{index_};
  engine::State state_{tables_, backlog_, index_};
  engine::WriteIds write_ids_;
  engine::Binder binder_{state_, write_ids_, out_};
  engine::StatusWriter statuses_{state_, write_ids_, out_};
  engine::Evictor evictor_{state_, write_ids_, out_};
  engine::PlaceholderWriter placeholders_{state_, write_ids_, out_};
  engine::GangController gangs_{state_, placeholders_, evictor_, statuses_, out_};
  engine::GroupPhaseWriter group_phases_{state_, write_ids_, out_};
  engine::PodGroupController pod_groups_{state_, index_, evictor_, group_phases_, out_};
  engine::Admitter admitter_{state_, statuses_, gangs_, evictor_, out_};
  engine::WaitEvents wait_events_{state_, backlog_, out_};
  engine::EstimateEvents estimate_events_{state_, out_};
  engine::Observer observer_{state_, admitter_, binder_, statuses_, evictor_, pod_groups_, wait_events_, out_};
  engine::Planner planner_{state_, backlog_, index_, probe_};
  engine::QuotaEnforcer quotas_{state_};
  engine::Committer committer_{state_, binder_, evictor_, out_};
  engine::Pass pass_{state_, backlog_, index_, planner_, committer_, binder_, pod_groups_, wait_events_, probe_};
  std::shared_ptr<const WaitingPlans> handed_over_;
  std::shared_ptr<const Forecast> forecast_;
  Instant started_;
  Instant survey_allowed_at_;
  std::uint64_t changes_surveyed_ = 0;
};

Engine::Engine(Probe* probe, WaitStatuses statuses, std::size_t admissions_per_step)
    : parts_(std::make_unique<Parts>(probe, statuses, admissions_per_step)) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::observe(std::span<const Fact> facts) { parts_->observe(facts); }

Effects Engine::decide() { return parts_->decide(); }

Report Engine::take_report() { return parts_->take_report(); }

UsageChanges Engine::take_usage() { return parts_->take_usage(); }

std::vector<UsageChange> Engine::running_usage() const { return parts_->running_usage(); }

std::optional<PodExplanation> Engine::explain_pod(const std::string& namespace_name, const std::string& name) const {
  return parts_->explainer().of_pod(namespace_name, name);
}

std::optional<ApplicationExplanation> Engine::explain_application(const std::string& id) const {
  return parts_->explainer().of_application(id);
}

bool Engine::is_synced() const { return parts_->is_synced(); }

ClusterView Engine::view(ViewScope scope) const { return parts_->view(scope); }

Snapshot Engine::snapshot(std::size_t most_objects) const { return parts_->snapshot(most_objects); }

std::optional<std::uint64_t> Engine::changes_while_pods_wait() const { return parts_->changes_while_pods_wait(); }

History Engine::history() const { return parts_->history(); }
std::optional<ExpectedEnd> Engine::expected_end(const std::string& pod_uid) const {
  return parts_->expected_end(pod_uid);
}
std::uint64_t Engine::work_done() const { return parts_->work_done(); }
std::vector<std::string> Engine::audit() const { return parts_->audit(); }

void Engine::forget_refusals() { parts_->forget_refusals(); }

}  // namespace alicorn
