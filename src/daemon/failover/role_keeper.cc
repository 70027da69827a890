#include "daemon/failover/role_keeper.h"

#include <fmt/core.h>
#include <spdlog/logger.h>

#include <random>
#include <utility>

#include "daemon/cluster/log_limiter.h"
#include "kube/status.h"

namespace alicorn::failover {

using api::Role;

RoleKeeper::RoleKeeper(kube::EventLoop& loop, Mode mode, const std::string& namespace_name, api::Metrics& metrics,
                       std::shared_ptr<NoticeBoard> board, Handlers handlers)
    : loop_(loop),
      mode_(mode),
      candidate_{.namespace_name = namespace_name, .lease = "alicorn"},
      metrics_(metrics),
      board_(std::move(board)),
      handlers_(std::move(handlers)),
      lookout_(namespace_name, [this] { review_soon(); }),
      duty_{.role = due_role(), .warm = false},
      review_(loop) {
  board_->post(duty_);
  metrics_.set_role(duty_.role);
}

std::vector<kube::Permission> RoleKeeper::permissions() const {
  return mode_ == Mode::Elected ? kube::LeaderElection::permissions(candidate_) : std::vector<kube::Permission>();
}

void RoleKeeper::start(const kube::ClusterAccess& access, const std::string& instance,
                       kube::ReplicaAddresses addresses) {
  if (mode_ == Mode::Shadow) log_->info("This is a shadow: it watches, and writes nothing.");
  if (mode_ != Mode::Elected) return;
  candidate_.identity = fmt::format("{}_{:08x}", instance, std::random_device()());
  candidate_.addresses = std::move(addresses);
  const auto on_tenure = [this](const kube::Tenure& tenure) {
    loop_.post([this, tenure] {
      tenure_ = tenure;
      review();  // Not deferred, or the start of the next term could hide the end of this one.
    });
  };
  auto on_setback = [this, limiter = cluster::LogLimiter()](std::string_view verb,
                                                            const kube::Response& response) mutable {
    metrics_.api_failed(verb, "leases", response.status);
    if (limiter.admit(loop_.now())) log_->warn("Could not {} the Lease: {}", verb, kube::describe(response));
  };
  const auto is_fit_to_lead = [this] { return !board_->liveness().stall(); };
  election_.emplace(access, candidate_,
                    kube::LeaderElection::Handlers{on_tenure, std::move(on_setback), is_fit_to_lead},
                    board_->liveness());
}

void RoleKeeper::caches_are_warm() {
  warm_ = true;
  review_soon();
}

std::optional<kube::Moment> RoleKeeper::write_limit() const {
  if (!leads() || !lookout_.has_looked() || !lookout_.pods().empty()) return std::nullopt;
  if (mode_ == Mode::Alone) return kube::Moment::max();
  // This is checked for each write, since a process that was frozen may get here before it hears that its term is over.
  return loop_.now() < tenure_.writes_until ? std::optional(tenure_.expires) : std::nullopt;
}

void RoleKeeper::resign(Duration patience) {
  if (election_) election_->resign(patience);
}

Role RoleKeeper::due_role() const {
  if (mode_ == Mode::Shadow) return Role::Shadow;
  if (!lookout_.pods().empty()) return Role::Yielding;
  return mode_ == Mode::Alone || tenure_.leads ? Role::Leader : Role::Standby;
}

void RoleKeeper::review_soon() {
  review_.set({}, [this] { review(); });
}

void RoleKeeper::review() {
  const Role role = due_role();
  if (election_ && role == Role::Yielding) election_->abstain();
  if (election_ && role != Role::Yielding && warm_) election_->campaign();

  Duty duty = {.role = role, .warm = warm_};
  if (role == Role::Standby) duty.leader = tenure_.holder_addresses;
  // Our own address is on the Lease after a crash, and wherever replicas listen on loopback.
  if (duty.leader.plain == candidate_.addresses.plain) duty.leader.plain.clear();
  if (duty.leader.tls == candidate_.addresses.tls) duty.leader.tls.clear();
  const Duty before = std::exchange(duty_, duty);
  if (duty != before) {
    board_->post(duty);
    metrics_.set_role(role);
  }
  if (role != before.role || duty.leader != before.leader) announce(duty);
  if (role != before.role && role == Role::Leader) handlers_.on_take_over();
  if (role != before.role && before.role == Role::Leader) handlers_.on_stand_down();
  handlers_.on_leave_to_write();
}

void RoleKeeper::announce(const Duty& duty) const {
  if (duty.role == Role::Yielding) {
    log_->warn("The pod {}/{} runs YuniKorn's scheduler, so this one writes nothing until that pod has gone.",
               candidate_.namespace_name, *lookout_.pods().begin());
  } else if (duty.role == Role::Leader) {
    log_->info("Taking over: this replica schedules once it has listed the cluster again.");
  } else if (!duty.has_leader()) {
    log_->info("Standing by: no leader is known at another address, so REST calls are answered here.");
  } else {
    log_->info("Standing by: {} holds the Lease, and REST calls go to {}.", tenure_.holder,
               duty.leader.tls.empty() ? duty.leader.plain : duty.leader.tls);
  }
}

}  // namespace alicorn::failover
