#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/metrics.h"
#include "codec/encode.h"
#include "config/settings.h"
#include "daemon/cluster/fact_feed.h"
#include "daemon/cluster/log_limiter.h"
#include "daemon/cluster/write_queue.h"
#include "daemon/logging.h"
#include "kube/access_review.h"
#include "kube/client.h"
#include "model/effects.h"

namespace alicorn::cluster {

// Carries out each effect once, and answers each one that has a WriteId with one WriteEnded.
class Outbox {
 public:
  static constexpr std::string_view kConnection = "writes";

  // Returns the permissions without which no pod can be bound, or told why not. Creating events is not essential.
  static std::vector<kube::Permission> permissions();

  // Returns the time by which a write that starts now must have ended, or nullopt if no write may start.
  using WriteLimit = std::function<std::optional<kube::Moment>()>;

  // `instance` tells this process from other replicas, in events.
  Outbox(kube::Client& client, FactFeed& facts, api::Metrics& metrics, const Settings& settings, std::string instance,
         WriteLimit limit);
  // Writes that wait are dropped, and those in flight are never answered.
  ~Outbox();

  void carry_out(Effects effects);
  void send_what_is_due();
  // Events are held until this call, since the events about nodes would slow down the list of pods, and so the first
  // bind.
  void pods_are_listed();
  // Whether a write other than an event could still land.
  bool is_unsettled() const;

 private:
  struct InFlightWrite {
    Write write;
    kube::Moment times_out;
    kube::RequestId id{};
  };

  using Sent = std::list<InFlightWrite>::iterator;
  using AnswerHandler = void (Outbox::*)(Sent, const kube::Response&);

  codec::ApiWrite encode(const Write& write);
  void send(Sent sent, codec::ApiWrite encoded, kube::Moment limit, AnswerHandler on_end);
  // A write that is repeated in protobuf takes two more requests. It keeps its place in the window for them, but each
  // needs the write limit anew.
  void send_next_step(Sent sent, codec::ApiWrite encoded, AnswerHandler on_end);
  void on_first_answer(Sent sent, const kube::Response& response);
  void on_claim_read(Sent sent, const kube::Response& response);
  void on_last_answer(Sent sent, const kube::Response& response);
  void log_failure(const Write& write, const kube::Response& response, const std::string& detail);

  kube::Client& client_;
  FactFeed& facts_;
  api::Metrics& metrics_;
  std::string instance_;
  PlaceholderSettings placeholders_;
  std::uint64_t events_sent_ = 0;
  WriteLimit limit_;
  WriteQueue queue_;
  std::list<InFlightWrite> in_flight_;
  kube::Moment unclear_until_;
  kube::Timer timer_;

  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.client");
  std::map<std::pair<std::size_t, int>, LogLimiter> log_limiters_;  // By kind of write and HTTP status.
};

}  // namespace alicorn::cluster
