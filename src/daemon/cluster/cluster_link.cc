#include "daemon/cluster/cluster_link.h"

#include <spdlog/logger.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "config/spelling.h"
#include "daemon/cluster/diagnosis.h"
#include "daemon/cluster/environment.h"
#include "kube/status.h"

namespace alicorn::cluster {
namespace {

constexpr Duration kSettlingPoll = std::chrono::milliseconds(10);

bool is_permanent_refusal(const kube::Response& response) {
  return response.status == kube::status::kBadRequest || response.status == kube::status::kForbidden ||
         response.status == kube::status::kNotFound;
}

}  // namespace

ClusterLink::ClusterLink(kube::EventLoop& loop, Options options, Handlers handlers, api::Metrics& metrics,
                         WallClock& clock)
    : options_(std::move(options)),
      handlers_(std::move(handlers)),
      metrics_(metrics),
      clock_(clock),
      client_(loop, options_.access.identity,
              [this](const std::string& why) { log_->warn("Keeping the last credentials: {}", why); }),
      facts_(loop, handlers_.on_facts),
      config_maps_(loop, options_.namespace_name, metrics,
                   {.on_loaded = [this](const auto& configuration) { on_configuration(configuration); },
                    .on_unusable = handlers_.on_cannot_start,
                    .on_refused =
                        [this](PostEvent warning, std::string refused_text) {
                          options_.replica_status->set_config_error(warning.note, std::move(refused_text));
                          carry_out({std::move(warning)});
                        },
                    .on_accepted = [this] { options_.replica_status->set_config_error(""); }}),
      roles_(loop, options_.mode, options_.namespace_name, metrics, options_.replica_status,
             {.on_take_over = [this] { take_over(); },
              .on_stand_down = [this] { stand_down(); },
              .on_write_limit_changed =
                  [this] {
                    if (outbox_) outbox_->send_what_is_due();
                    if (usage_keeper_) usage_keeper_->set_write_limit(roles_.write_limit());
                  }}),
      timer_(loop),
      clock_reset_(loop) {
  timer_.set({}, [this] { make_contact(); });
}

void ClusterLink::carry_out(Effects effects) {
  client_.loop().post([this, engine = engine_number_.load(), effects = std::move(effects)]() mutable {
    if (engine != engine_number_) return;
    for (Effect& effect : effects) {
      if (auto* lookup = std::get_if<LookUpGroups>(&effect)) lookups_->look_up(std::move(lookup->user));
    }
    if (outbox_) outbox_->carry_out(std::move(effects));
  });
}

void ClusterLink::stop_writing(kube::Task on_settled) {
  stopping_ = true;
  once_settled(timer_, std::move(on_settled));
}

void ClusterLink::finish_usage(std::shared_ptr<std::promise<void>> over) {
  if (usage_keeper_) {
    usage_keeper_->finish(std::move(over));
  } else {
    over->set_value();
  }
}

void ClusterLink::once_settled(kube::Timer& timer, kube::Task task) {
  if (!outbox_ || !outbox_->is_unsettled()) {
    task();
    return;
  }
  timer.set(kSettlingPoll, [this, &timer, task = std::move(task)] { once_settled(timer, task); });
}

void ClusterLink::make_contact() {
  if (options_.mode != failover::Mode::Shadow) {
    // The review uses the connection for writes, so that it is open when the first bind needs it.
    review_.emplace(client_, std::string(Outbox::kConnection), needed_permissions(),
                    [this](const kube::AccessReview::Verdict& verdict) { on_reviewed(verdict); });
    return;
  }
  // An access review stores nothing, but it is a POST, and a shadow must send none. Missing permissions show when its
  // lists fail.
  client_.send({.path = "/version"}, {.on_end = [this](const kube::Response& response) {
                 const bool failed = response.status == 0 || response.status == kube::status::kUnauthorized;
                 on_reviewed(failed ? std::unexpected(response) : kube::AccessReview::Verdict());
               }});
}

std::vector<kube::Permission> ClusterLink::needed_permissions() {
  std::vector<kube::Permission> needed = Outbox::permissions();
  for (const auto& watches : {config_maps_.watches(), watches_for_engine(facts_, Settings{})}) {
    for (const Watch& watch : watches) {
      if (watch.collection.optional) continue;
      for (const char* verb : {"list", "watch"}) needed.push_back({verb, watch.collection.resource});
    }
  }
  std::ranges::move(roles_.permissions(), std::back_inserter(needed));
  return needed;
}

void ClusterLink::on_reviewed(const kube::AccessReview::Verdict& verdict) {
  if (verdict && !verdict->empty()) {
    handlers_.on_cannot_start(diagnose_denied(options_.access, *verdict));
    return;
  }
  // A cluster may forbid the access review itself. Then missing permissions show when the first lists fail.
  if (!verdict && verdict.error().status != kube::status::kForbidden) {
    handlers_.on_cannot_start(diagnose_contact(options_.access, verdict.error()));
    return;
  }
  log_->info("Connected to {} with {}.", options_.access.endpoint.server, options_.access.origin);
  for (Watch& watch : config_maps_.watches()) {
    never_listed_.insert(watch.collection.resource.label());
    start_watch(std::move(watch), config_watches_);
  }
}

void ClusterLink::on_configuration(const std::shared_ptr<const Configuration>& configuration) {
  const bool is_first = configuration_ == nullptr;
  Configuration complete = with_environment(*configuration);
  complete.settings.own_namespace = options_.namespace_name;
  configuration_ = std::make_shared<const Configuration>(std::move(complete));
  facts_.add(ConfigurationChanged{configuration_});
  options_.replica_status->set_anonymous_rest(configuration_->settings.anonymous_rest);
  if (!is_first) return;
  if (const auto started = start(); !started) handlers_.on_cannot_start(started.error());
}

std::expected<void, std::string> ClusterLink::start() {
  if (auto opened = open_directory(); !opened) return opened;
  if (!roles_.leads()) facts_.add(StandingBy{});
  facts_.flush();
  auto addresses = handlers_.on_configured();
  if (!addresses) return std::unexpected(addresses.error());
  roles_.start(options_.access, options_.instance, std::move(*addresses));
  if (roles_.leads()) start_writing();
  for (const Watch& watch : watches_for_engine(facts_, configuration_->settings)) {
    if (!watch.collection.optional) never_listed_.insert(watch.collection.resource.label());
  }
  list_for_engine();
  contact_check_.emplace(client_, clock_, metrics_, *options_.replica_status);
  clock_check_.emplace(client_, clock_, [this](Duration jump) { follow_clock(jump); });
  return {};
}

std::expected<void, std::string> ClusterLink::open_directory() {
  auto opened =
      directory::open_directory(configuration_->queues->default_partition().group_resolver, options_.ldap_folder);
  if (!opened) return std::unexpected(opened.error());
  const auto on_answer = [this](GroupsLookedUp answer) {
    if (!answer.groups && failed_lookups_.admit(client_.loop().now())) {
      log_->warn("Could not look up the groups of {}: {}.", in_quotes(answer.user), answer.groups.error());
    }
    facts_.add(std::move(answer));
  };
  lookups_ =
      std::make_unique<directory::LookupPool>(client_.loop(), std::move(*opened), directory::kLookupTimeout, on_answer);
  return {};
}

void ClusterLink::start_writing() {
  outbox_ = std::make_unique<Outbox>(client_, facts_, metrics_, configuration_->settings, options_.instance, [this] {
    return stopping_ || clock_reset_.is_set() ? std::nullopt : roles_.write_limit();
  });
  usage_keeper_ = handlers_.keep_usage(client_);
  usage_keeper_->set_write_limit(roles_.write_limit());
}

void ClusterLink::take_over() {
  facts_.add(TakingOver{});
  start_writing();
  list_for_engine();
}

// The engine is replaced, since its assumed pods, nominations and plans will not come true under the next leader.
void ClusterLink::stand_down(const kube::Task& between_engines) {
  outbox_.reset();
  usage_keeper_.reset();
  facts_.flush();
  handlers_.reset_engine(between_engines);
  ++engine_number_;
  facts_.add(ConfigurationChanged{configuration_});
  facts_.add(StandingBy{});
  facts_.flush();
  list_for_engine();
}

// An engine's deadlines and usage meters cannot go back in time, so an earlier time needs a new engine. The new one
// must not start while a write of the old one may still land.
void ClusterLink::follow_clock(Duration jump) {
  if (jump > Duration::zero()) {
    clock_.advance(jump);
    return;
  }
  clock_reset_.cancel();  // ClockCheck reports the same jump until it is followed.
  once_settled(clock_reset_, [this, jump] {
    stand_down([this, jump] { clock_.advance(jump); });
    if (roles_.leads()) take_over();
  });
}

void ClusterLink::list_for_engine() {
  engine_watches_.clear();
  for (Watch& watch : watches_for_engine(facts_, configuration_->settings)) {
    if (watch.collection.resource.plural == "pods")
      watch.handlers = roles_.wrap_pod_handlers(std::move(watch.handlers));
    start_watch(std::move(watch), engine_watches_);
  }
}

void ClusterLink::start_watch(Watch watch, std::list<kube::ListWatch>& watches) {
  const kube::Resource& resource = watch.collection.resource;
  watch.handlers.on_synced = [this, resource, on_synced = std::move(watch.handlers.on_synced)] {
    on_synced();
    note_listed(resource);
  };
  watch.handlers.on_error = [this, resource, optional = watch.collection.optional](const kube::WatchError& error) {
    // It is no error for a cluster to lack an optional kind.
    if (error.kind != kube::WatchError::Kind::Unavailable) {
      metrics_.api_failed(error.verb, resource.plural, error.response.status);
    }
    if (never_listed_.contains(resource.label()) && is_permanent_refusal(error.response)) {
      handlers_.on_cannot_start(diagnose_refused_list(options_.access, resource, error.response));
      return;
    }
    log_watch_error(resource, error);
    if (contact_check_ && !optional && error.kind == kube::WatchError::Kind::Failed) {
      contact_check_->on_watch_failed(resource, error);
    }
  };
  watches.emplace_back(client_, std::move(watch.collection), std::move(watch.handlers));
}

void ClusterLink::note_listed(const kube::Resource& resource) {
  log_->debug("Listed {}.", resource.label());
  if (outbox_ && resource.plural == "pods") outbox_->pods_are_listed();
  if (never_listed_.erase(resource.label()) != 0 && never_listed_.empty() && configuration_) roles_.caches_are_synced();
}

void ClusterLink::log_watch_error(const kube::Resource& resource, const kube::WatchError& error) {
  const std::string why = kube::describe(error.response);
  switch (error.kind) {
    case kube::WatchError::Kind::Failed:
      log_->warn("Could not {} {}, and will try again in {}: {}", error.verb, resource.label(),
                 format_duration(std::chrono::round<std::chrono::milliseconds>(error.pause)), why);
      return;
    case kube::WatchError::Kind::Outdated: log_->info("Listing {} again: {}", resource.label(), why); return;
    case kube::WatchError::Kind::Unavailable:
      log_->info("Going on without a {} of {} until it is available: {}", error.verb, resource.label(), why);
      return;
  }
}

}  // namespace alicorn::cluster
