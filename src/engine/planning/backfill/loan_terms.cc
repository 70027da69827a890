#include "engine/planning/backfill/loan_terms.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

// A placeholder gang's members start later than its placeholders, and their limits with them.
constexpr Duration kTimeToSwap = std::chrono::minutes(1);

bool all_first_pods(const Unit& unit, auto test) {
  return std::ranges::all_of(unit.pod_sets(), [&](const PodSet* pod_set) { return test(pod_set->first_pod()); });
}

// The longest of its pods' own activeDeadlineSeconds. Unset unless all have one.
std::optional<Duration> enforced_limit_of(const Unit& unit) {
  Duration longest{};
  for (const PodSet* pod_set : unit.pod_sets()) {
    const std::optional<Duration> deadline = pod_set->first_pod().spec->membership->active_deadline;
    if (!deadline) return std::nullopt;
    longest = std::max(longest, *deadline);
  }
  return longest;
}

// A gang that has borrowed stays a borrower when its members are replaced.
std::optional<Loan> loan_of_its_gang(const Unit& unit) {
  std::optional<Loan> loan;
  for (const Pod* pod : unit.application().pods) {
    if (pod->node == nullptr || pod->is_leaving()) continue;
    if (!pod->loan.is_taken()) return std::nullopt;
    if (!loan || pod->loan.until < loan->until) loan = pod->loan;
  }
  return loan;
}

Duration time_by_guess(const Unit& unit, const RunTimes& run_times) {
  const Application& application = unit.application();
  if (unit.pod().is_placeholder())
    return run_times.guess(*application.originator, application.user.name).value_or(kAssumedRun);
  Duration longest{};
  for (const PodSet* pod_set : unit.pod_sets())
    longest = std::max(longest, run_times.guess(pod_set->first_pod()).value_or(kAssumedRun));
  return longest;
}

}  // namespace

std::optional<Loan> loan_needed_by(const Unit& unit, const State& state) {
  const auto may_end = [](const Pod& pod) { return !pod.never_ends() && !pod.has_required_node(); };
  if (unit.awaits_members() || unit.finishes_gang() || !all_first_pods(unit, may_end)) return std::nullopt;
  const RunTimes& run_times = state.run_times();
  if (unit.run_limit() == kNoLimit)
    return Loan{.until = state.now() + time_by_guess(unit, run_times), .is_on_guess = true};

  const std::optional<Duration> enforced = enforced_limit_of(unit);
  if (!state.allows_preemption_in(unit.queue()))
    return enforced ? std::optional(Loan{.until = state.now() + *enforced + time_beyond_limit(unit)}) : std::nullopt;

  Duration time = std::max(unit.run_limit(), std::min(unit.queue().properties.min_runtime, kLongestDelay));
  // A user who has just outstayed a limit is lent only what their recent jobs really took.
  if (run_times.outstays_limits(*unit.pod().spec, unit.application().user.name))
    time = std::max(time, time_by_guess(unit, run_times));
  return Loan{.until = state.now() + std::min(time, enforced.value_or(kNoLimit)) + time_beyond_limit(unit)};
}

Duration time_beyond_limit(const Unit& unit) {
  Duration longest_grace = kTimeToStop;
  for (const PodSet* pod_set : unit.pod_sets())
    longest_grace = std::max(longest_grace, pod_set->first_pod().spec->grace_period);
  return std::min(longest_grace - kTimeToStop, kLongestDelay) +
         (unit.pod().is_placeholder() ? kTimeToSwap : Duration());
}

bool would_lend(const Nomination& hold, const Unit& unit, Loan loan) {
  const StartPlan& plan = hold.hold.plan;
  if (!plan.start || loan.until > plan.start->at) return false;
  const auto is_its_user = [&](const auto& late) {
    return late.first == unit.application().namespace_name() && late.second == unit.application().user.name;
  };
  return !loan.is_on_guess || (plan.lends_on_guesses && std::ranges::none_of(plan.late_users, is_its_user));
}

bool competes_with(const Nomination& hold, const Unit& unit, NodeIndex& index) {
  const auto quotas = quotas_of(*hold.application);
  const auto own = quotas_of(unit.application());
  const auto is_shared_limit = [&](const QuotaUsage* quota) {
    return quota != quotas.back() && !quota->max.empty() && std::ranges::count(own, quota) != 0;
  };
  return std::ranges::any_of(std::span(quotas).first(hold.hold.quotas), is_shared_limit) ||
         fits_nodes_of(hold, unit, index);
}

bool fits_nodes_of(const Nomination& hold, const Unit& unit, NodeIndex& index) {
  const auto fits_its_node = [&](const Pod* held) {
    return held->nominated_node != nullptr && std::ranges::any_of(unit.pod_sets(), [&](const PodSet* pod_set) {
             return index.fits_when_empty(pod_set->shape(), *held->nominated_node);
           });
  };
  return fits_its_node(hold.pods.front()) || fits_its_node(hold.pods.back());
}

void add_loan(const Unit& unit, const State& state, NodeIndex& index, Plan& plan) {
  if (const std::optional<Loan> loan = unit.finishes_gang() ? loan_of_its_gang(unit) : std::nullopt) {
    plan.emplace_back(Borrow{*loan});
    return;
  }
  const std::vector<Nomination*>& holds = state.nominations().planned();
  const bool may_borrow = !holds.empty() && (unit.loan().is_taken() || unit.run_limit() != kNoLimit);
  const std::optional<Loan> needed = may_borrow ? loan_needed_by(unit, state) : std::nullopt;
  if (!needed) return;

  const auto uses_its_node = [&](const Nomination* hold) {
    return std::ranges::any_of(plan, [&](const Step& step) {
      const auto* place = std::get_if<Place>(&step);
      return place != nullptr && std::ranges::count(place->node->holds, hold, &HoldOnNode::nomination) != 0;
    });
  };
  const Unit without_loan(unit.pod());
  const HoldRights rights(without_loan);
  const auto lender = std::ranges::find_if(holds, [&](const Nomination* hold) {
    return would_lend(*hold, unit, *needed) && rights.binds_start(*hold) &&
           (competes_with(*hold, unit, index) || uses_its_node(hold));
  });
  if (lender == holds.end()) return;
  const Instant until = needed->is_on_guess ? (*lender)->hold.plan.start->at : needed->until;
  plan.emplace_back(Borrow{{.until = until, .is_on_guess = needed->is_on_guess}});
}

}  // namespace alicorn::engine
