#include "daemon/failover/role_controller.h"

#include <fmt/core.h>
#include <spdlog/logger.h>

#include <random>
#include <utility>

#include "daemon/cluster/log_limiter.h"
#include "kube/status.h"

namespace alicorn::failover {

using api::Role;

RoleController::RoleController(kube::EventLoop& loop, Mode mode, const std::string& namespace_name,
                               api::Metrics& metrics, std::shared_ptr<ReplicaStatus> replica_status, Handlers handlers)
    : loop_(loop),
      mode_(mode),
      candidate_{.namespace_name = namespace_name, .lease = "alicorn"},
      metrics_(metrics),
      replica_status_(std::move(replica_status)),
      handlers_(std::move(handlers)),
      yunikorn_detector_(namespace_name, [this] { reconcile_soon(); }),
      role_state_{.role = desired_role(), .synced = false},
      reconcile_timer_(loop) {
  replica_status_->set_role_state(role_state_);
  metrics_.set_role(role_state_.role);
}

std::vector<kube::Permission> RoleController::permissions() const {
  return mode_ == Mode::Elected ? kube::LeaderElection::permissions(candidate_) : std::vector<kube::Permission>();
}

void RoleController::start(const kube::ClusterAccess& access, const std::string& instance,
                           kube::ReplicaAddresses addresses) {
  if (mode_ == Mode::Shadow) log_->info("This is a shadow: it watches, and writes nothing.");
  if (mode_ != Mode::Elected) return;
  candidate_.identity = fmt::format("{}_{:08x}", instance, std::random_device()());
  candidate_.addresses = std::move(addresses);
  const auto on_state = [this](const kube::ElectionState& state) {
    loop_.post([this, state] {
      election_state_ = state;
      reconcile();  // Not deferred, or the start of the next term could hide the end of this one.
    });
  };
  auto on_error = [this, limiter = cluster::LogLimiter()](std::string_view verb,
                                                          const kube::Response& response) mutable {
    metrics_.api_failed(verb, "leases", response.status);
    if (limiter.admit(loop_.now())) log_->warn("Could not {} the Lease: {}", verb, kube::describe(response));
  };
  const auto is_healthy = [this] { return !replica_status_->liveness().stall(); };
  election_.emplace(access, candidate_, kube::LeaderElection::Handlers{on_state, std::move(on_error), is_healthy},
                    replica_status_->liveness());
}

void RoleController::caches_are_synced() {
  synced_ = true;
  reconcile_soon();
}

std::optional<kube::Moment> RoleController::write_limit() const {
  if (!leads() || !yunikorn_detector_.has_synced() || !yunikorn_detector_.pods().empty()) return std::nullopt;
  if (mode_ == Mode::Alone) return kube::Moment::max();
  // This is checked for each write, since a process that was frozen may get here before it hears that its term is over.
  return loop_.now() < election_state_.writes_until ? std::optional(election_state_.expires) : std::nullopt;
}

void RoleController::resign(Duration timeout) {
  if (election_) election_->resign(timeout);
}

Role RoleController::desired_role() const {
  if (mode_ == Mode::Shadow) return Role::Shadow;
  if (!yunikorn_detector_.pods().empty()) return Role::Yielding;
  return mode_ == Mode::Alone || election_state_.leads ? Role::Leader : Role::Standby;
}

void RoleController::reconcile_soon() {
  reconcile_timer_.set({}, [this] { reconcile(); });
}

void RoleController::reconcile() {
  const Role role = desired_role();
  if (election_ && role == Role::Yielding) election_->abstain();
  if (election_ && role != Role::Yielding && synced_) election_->campaign();

  RoleState role_state = {.role = role, .synced = synced_};
  if (role == Role::Standby) role_state.leader = election_state_.holder_addresses;
  // Our own address is on the Lease after a crash, and wherever replicas listen on loopback.
  if (role_state.leader.plain == candidate_.addresses.plain) role_state.leader.plain.clear();
  if (role_state.leader.tls == candidate_.addresses.tls) role_state.leader.tls.clear();
  const RoleState before = std::exchange(role_state_, role_state);
  if (role_state != before) {
    replica_status_->set_role_state(role_state);
    metrics_.set_role(role);
  }
  if (role != before.role || role_state.leader != before.leader) log_role(role_state);
  if (role != before.role && role == Role::Leader) handlers_.on_take_over();
  if (role != before.role && before.role == Role::Leader) handlers_.on_stand_down();
  handlers_.on_write_limit_changed();
}

void RoleController::log_role(const RoleState& role_state) const {
  if (role_state.role == Role::Yielding) {
    log_->warn("The pod {}/{} runs YuniKorn's scheduler, so this one writes nothing until that pod has gone.",
               candidate_.namespace_name, *yunikorn_detector_.pods().begin());
  } else if (role_state.role == Role::Leader) {
    log_->info("Taking over: this replica schedules once it has listed the cluster again.");
  } else if (!role_state.has_leader()) {
    log_->info("Standing by: no leader is known at another address, so REST calls are answered here.");
  } else {
    log_->info("Standing by: {} holds the Lease, and REST calls go to {}.", election_state_.holder,
               role_state.leader.tls.empty() ? role_state.leader.plain : role_state.leader.tls);
  }
}

}  // namespace alicorn::failover
