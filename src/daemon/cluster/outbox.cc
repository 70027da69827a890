#include "daemon/cluster/outbox.h"

#include <fmt/core.h>
#include <spdlog/logger.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <variant>

#include "base/overloaded.h"
#include "codec/claim_protobuf.h"
#include "daemon/cluster/claim_rewrite.h"
#include "daemon/cluster/write_outcome.h"
#include "kube/status.h"

namespace alicorn::cluster {
namespace {

// The server gets as long as one admission webhook may take. We wait a little longer, to hear it say that it gave up.
constexpr Duration kServerTimeout = std::chrono::seconds(30);
constexpr Duration kWaitForVerdict = std::chrono::seconds(5);
// The server counts a time-out from when the request arrives.
constexpr Duration kTravelTime = std::chrono::seconds(1);
// Reading answers in bulk holds up the watches too, which is not worthwhile for the events of a pod or two.
constexpr std::size_t kFewEvents = 8;

std::optional<WriteId> write_id_of(const Write& write) {
  return std::visit(Overloaded{[](const MergedEvent&) { return std::optional<WriteId>(); },
                               [](const auto& effect) { return std::optional(effect.id); }},
                    write);
}

std::string purpose_of(const Write& write) {
  const auto name = [](const PodSpecPtr& pod) { return full_name(*pod); };
  return std::visit(
      Overloaded{
          [&](const Bind& bind) { return fmt::format("bind the pod {} to {}", name(bind.pod), bind.node); },
          [](const CreatePlaceholder& create) {
            return fmt::format("create the placeholder {}/{}", create.owner->namespace_name, create.name);
          },
          [&](const MarkVictim& mark) { return "mark the preempted pod " + name(mark.pod); },
          [&](const DeletePod& deletion) { return "delete the pod " + name(deletion.pod); },
          [&](const SetWaitingCondition& update) { return "set the condition of the pod " + name(update.pod); },
          [&](const FailPod& failure) { return "fail the rejected pod " + name(failure.pod); },
          [](const ReserveVolume& r) {
            return fmt::format("reserve the volume {} for {}", r.volume->key, r.claim->key);
          },
          [](const SelectNode& s) { return fmt::format("select the node {} for the claim {}", s.node, s.claim->key); },
          [](const ProtectClaim& protection) {
            return "add the finalizer to the resource claim " + protection.claim->key;
          },
          [](const SetClaimStatus& update) { return "set the status of the resource claim " + update.claim->key; },
          [&](const CreateExtendedClaim& create) { return "create a resource claim for the pod " + name(create.pod); },
          [](const DeleteExtendedClaim& deletion) { return "delete the resource claim " + deletion.claim->key; },
          [&](const NameExtendedClaim& naming) { return "name the resource claim of the pod " + name(naming.pod); },
          [](const SetGroupPhase& update) {
            return fmt::format("set the phase of the PodGroup {}/{}", update.group->key.namespace_name,
                               update.group->key.name);
          },
          [](const MergedEvent& merged) {
            const ObjectReference& about = merged.event.regarding;
            return fmt::format("post the event {} on the {} {}", merged.event.reason, about.kind, about.name);
          }},
      write);
}

// A write's verb and resource, as RBAC names them.
struct ApiAction {
  std::string_view verb;
  std::string_view resource;
};

ApiAction action_of(const Write& write) {
  return std::visit(Overloaded{[](const Bind&) { return ApiAction{"create", "pods/binding"}; },
                               [](const CreatePlaceholder&) { return ApiAction{"create", "pods"}; },
                               [](const MarkVictim&) { return ApiAction{"patch", "pods/status"}; },
                               [](const DeletePod&) { return ApiAction{"delete", "pods"}; },
                               [](const SetWaitingCondition&) { return ApiAction{"patch", "pods/status"}; },
                               [](const FailPod&) { return ApiAction{"patch", "pods/status"}; },
                               [](const ReserveVolume&) { return ApiAction{"patch", "persistentvolumes"}; },
                               [](const SelectNode&) { return ApiAction{"patch", "persistentvolumeclaims"}; },
                               [](const ProtectClaim&) { return ApiAction{"patch", "resourceclaims"}; },
                               [](const SetClaimStatus&) { return ApiAction{"patch", "resourceclaims/status"}; },
                               [](const CreateExtendedClaim&) { return ApiAction{"create", "resourceclaims"}; },
                               [](const DeleteExtendedClaim&) { return ApiAction{"delete", "resourceclaims"}; },
                               [](const NameExtendedClaim&) { return ApiAction{"patch", "pods/status"}; },
                               [](const SetGroupPhase&) { return ApiAction{"patch", "podgroups"}; },
                               [](const MergedEvent&) { return ApiAction{"create", "events"}; }},
                    write);
}

}  // namespace

std::vector<kube::Permission> Outbox::permissions() {
  return {{"create", {.plural = "pods", .subresource = "binding"}},
          {"patch", {.plural = "pods", .subresource = "status"}},
          {"patch", {.plural = "persistentvolumes"}},
          {"patch", {.plural = "persistentvolumeclaims"}}};
}

Outbox::Outbox(kube::Client& client, FactFeed& facts, api::Metrics& metrics, const Settings& settings,
               std::string instance, WriteLimit limit)
    : client_(client),
      facts_(facts),
      metrics_(metrics),
      instance_(std::move(instance)),
      placeholders_(settings.placeholders),
      limit_(std::move(limit)),
      queue_(settings),
      timer_(client.loop()) {
  queue_.hold_events(true);
}

Outbox::~Outbox() {
  for (const InFlightWrite& sent : in_flight_) client_.abandon(sent.id);
}

void Outbox::carry_out(Effects effects) {
  for (Effect& effect : effects) queue_.push(std::move(effect));
  send_what_is_due();
}

void Outbox::send_what_is_due() {
  const std::optional<kube::Moment> limit = limit_();
  if (!limit) return;
  const kube::Moment now = client_.loop().now();
  while (auto write = queue_.pop(now)) {
    const auto sent = in_flight_.insert(in_flight_.end(), {std::move(*write)});
    send(sent, encode(sent->write), *limit, &Outbox::on_first_answer);
  }
  if (const auto start = queue_.next_start()) timer_.set(*start - now, [this] { send_what_is_due(); });
}

void Outbox::pods_are_listed() {
  queue_.hold_events(false);
  send_what_is_due();
}

bool Outbox::is_unsettled() const {
  return client_.loop().now() < unclear_until_ ||
         std::ranges::any_of(in_flight_, [](const InFlightWrite& sent) { return write_id_of(sent.write).has_value(); });
}

codec::ApiWrite Outbox::encode(const Write& write) {
  const auto encode_event = [this](const MergedEvent& merged) {
    return codec::encode(merged.event, {.instance = instance_, .serial = ++events_sent_, .count = merged.count});
  };
  const auto encode_placeholder = [this](const CreatePlaceholder& create) {
    return codec::encode(create, placeholders_);
  };
  return std::visit(
      Overloaded{encode_event, encode_placeholder, [](const auto& effect) { return codec::encode(effect); }}, write);
}

void Outbox::send(Sent sent, codec::ApiWrite encoded, kube::Moment limit, AnswerHandler on_end) {
  const kube::Moment now = client_.loop().now();
  const auto timeout =
      std::chrono::floor<std::chrono::milliseconds>(std::min(kServerTimeout, limit - now - kTravelTime));
  const bool reads = encoded.method == "GET";
  kube::Request request = {
      .connection = std::string(kConnection),
      .method = std::string(encoded.method),
      .path = std::move(encoded.path),
      .content_type = std::string(encoded.content_type),
      .body = std::move(encoded.body),
      .server_timeout = timeout,
      .deadline = timeout + kWaitForVerdict,
      .longest_wait = kTravelTime,
      .success_needs_no_body = !reads,
      .in_bulk = std::holds_alternative<MergedEvent>(sent->write) && in_flight_.size() > kFewEvents};
  if (reads) request.accept = codec::kProtobufType;
  sent->times_out = now + timeout + kTravelTime;
  sent->id = client_.send(std::move(request), {.on_end = std::bind_front(on_end, this, sent)});
}

void Outbox::send_next_step(Sent sent, codec::ApiWrite encoded, AnswerHandler on_end) {
  if (const std::optional<kube::Moment> limit = limit_()) {
    send(sent, std::move(encoded), *limit, on_end);
  } else {
    on_last_answer(sent, {.failure = kube::Failure::Broken, .failure_text = "no write may start now", .sent = false});
  }
}

void Outbox::on_first_answer(Sent sent, const kube::Response& response) {
  if (const ResourceClaimSpec* claim = claim_to_rewrite(sent->write, response)) {
    send_next_step(sent, codec::encode_read(*claim), &Outbox::on_claim_read);
  } else {
    on_last_answer(sent, response);
  }
}

void Outbox::on_claim_read(Sent sent, const kube::Response& response) {
  if (auto put = rewrite_of(sent->write, response)) {
    send_next_step(sent, *std::move(put), &Outbox::on_last_answer);
  } else {
    on_last_answer(sent, put.error());
  }
}

void Outbox::on_last_answer(Sent sent, const kube::Response& response) {
  const Write& write = sent->write;
  kube::EventLoop& loop = client_.loop();
  queue_.ended(write, response, loop.now(), loop.jitter());
  std::string detail = response.ok() ? "" : kube::describe(response);
  if (!response.ok() && !may_have_conflicted_with_itself(response)) {
    log_failure(write, response, detail);
    const auto [verb, resource] = action_of(write);
    metrics_.api_failed(verb, resource, response.status);
  }
  if (const auto id = write_id_of(write)) {
    if (outcome_of(response) == WriteOutcome::Unclear) unclear_until_ = std::max(unclear_until_, sent->times_out);
    const bool creates =
        std::holds_alternative<CreatePlaceholder>(write) || std::holds_alternative<CreateExtendedClaim>(write);
    facts_.add(WriteEnded{.id = *id,
                          .outcome = creates ? outcome_of_create(response) : outcome_of(response),
                          .retry_after = retry_after_of(response),
                          .detail = std::move(detail)});
  }
  in_flight_.erase(sent);
  // More writes are sent only after this iteration's other answers are in, since one of them may call for a pause.
  timer_.set({}, [this] { send_what_is_due(); });
}

void Outbox::log_failure(const Write& write, const kube::Response& response, const std::string& detail) {
  const bool routine = outcome_of(response) == WriteOutcome::Overtaken;
  const auto suppressed =
      routine ? std::nullopt : log_limiters_[{write.index(), response.status}].admit(client_.loop().now());
  if (!suppressed) {
    log_->debug("Could not {}: {}", purpose_of(write), detail);
    return;
  }
  log_->warn("Could not {}: {}{}", purpose_of(write), detail,
             *suppressed == 0 ? "" : fmt::format(" ({} more like it since the last report)", *suppressed));
}

}  // namespace alicorn::cluster
