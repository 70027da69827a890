#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "engine/admission/intake.h"
#include "engine/audit.h"
#include "engine/explain/demand.h"
#include "engine/explain/view_builder.h"
#include "engine/observer.h"
#include "engine/pass.h"

namespace alicorn {

// Wires the parts together and gives each its turn. It decides nothing itself.
class Engine::Parts {
 public:
  void observe(std::span<const Fact> facts) {
    for (const Fact& fact : facts) std::visit([this](const auto& f) { apply(f); }, fact);
    if (!ready()) return;
    state_.refresh_profiles();
    intake_.run();
    state_.applications().expire(state_.now());
    binder_.retry_due();
  }

  Effects decide() {
    if (ready()) {
      const bool yielded = !intake_.recovering() && pass_.run() == engine::Pass::End::Yielded;
      if (!yielded && next_survey() <= state_.now()) survey();
      statuses_.send_due();
      const Instant wake = yielded ? state_.now() : next_deadline();
      if (wake != kNever) out_.emplace_back(WakeAt{std::max(wake, state_.now())});
    }
    return std::exchange(out_, {});
  }

  ClusterView view(ViewScope scope) {
    ClusterView view = engine::build_view(state_, pass_, finder_, binder_.volumes(), scope);
    view.started = started_;
    view.now = state_.now();
    view.synced = ready();
    return view;
  }

  std::vector<std::string> audit() { return engine::audit(state_, backlog_, finder_, vocabulary_); }

  void forget_refusals() {
    for (engine::ClassState* pod_class : backlog_.refused()) {
      pod_class->first_lane().pod_class->shape.attached() = {};
      backlog_.reopen(*pod_class);
    }
  }

 private:
  static constexpr Duration kSurveyInterval = std::chrono::seconds(1);

  bool ready() const { return state_.configuration() && observer_.synced(); }

  void apply(const TimeIs& fact) {
    state_.advance_to(fact.now);
    if (started_ == Instant()) started_ = fact.now;
  }

  void apply(const ConfigurationChanged& fact) {
    state_.configure(fact.configuration);
    finder_.set_policy(state_.partition().node_sort, vocabulary_.resources);
    intake_.reconsider_deferred();
  }

  void apply(const WriteEnded& fact) {
    binder_.write_ended(fact);
    if (statuses_.awaits(fact.id)) statuses_.write_ended(fact);
  }

  void apply(const GroupsLookedUp& fact) { intake_.apply(fact); }

  void apply(const auto& fact_about_objects) { observer_.apply(fact_about_objects); }

  Instant next_deadline() {
    return std::min({intake_.next_deadline(), state_.applications().next_expiry(), binder_.next_retry(),
                     statuses_.next_due(), next_survey()});
  }

  // A refusal is a change too: it can come later than the change that caused it, once the bind window has room.
  std::uint64_t changes() const { return state_.changes() + backlog_.refusals_made(); }

  Instant next_survey() const {
    return backlog_.any_refused() && changes() != changes_surveyed_ ? surveyed_at_ + kSurveyInterval : kNever;
  }

  void survey() {
    for (const auto& [pod, notice] : engine::survey_demand(state_.queues().root(), backlog_)) {
      statuses_.set_notice(*pod, notice);
    }
    surveyed_at_ = state_.now();
    changes_surveyed_ = changes();
  }

  Effects out_;
  engine::Vocabulary vocabulary_;
  engine::NodeFinder finder_{vocabulary_.rules};
  engine::Backlog backlog_{finder_};
  engine::State state_{vocabulary_, backlog_, finder_};
  engine::WriteIds write_ids_;
  engine::Binder binder_{state_, write_ids_, out_};
  engine::StatusWriter statuses_{state_, write_ids_, out_};
  engine::Intake intake_{state_, statuses_, out_};
  engine::Observer observer_{state_, intake_, binder_, statuses_, out_};
  engine::Pass pass_{state_, backlog_, finder_, binder_};
  Instant started_;
  Instant surveyed_at_;
  std::uint64_t changes_surveyed_ = 0;
};

Engine::Engine() : parts_(std::make_unique<Parts>()) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::observe(std::span<const Fact> facts) { parts_->observe(facts); }

Effects Engine::decide() { return parts_->decide(); }

ClusterView Engine::view(ViewScope scope) const { return parts_->view(scope); }

std::vector<std::string> Engine::audit() const { return parts_->audit(); }

void Engine::forget_refusals() { parts_->forget_refusals(); }

}  // namespace alicorn
