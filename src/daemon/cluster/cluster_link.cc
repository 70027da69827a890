#include "daemon/cluster/cluster_link.h"

#include <spdlog/logger.h>

#include <chrono>
#include <utility>

#include "config/spelling.h"
#include "daemon/cluster/diagnosis.h"
#include "daemon/cluster/environment.h"
#include "kube/status.h"

namespace alicorn::cluster {
namespace {

bool is_lasting_refusal(const kube::Response& response) {
  return response.status == kube::status::kBadRequest || response.status == kube::status::kForbidden ||
         response.status == kube::status::kNotFound;
}

}  // namespace

ClusterLink::ClusterLink(kube::EventLoop& loop, Options options, Handlers handlers, api::Metrics& metrics)
    : options_(std::move(options)),
      handlers_(std::move(handlers)),
      metrics_(metrics),
      client_(loop, options_.access.identity,
              [this](const std::string& why) { log_->warn("Keeping the last credentials: {}", why); }),
      facts_(loop, handlers_.on_facts),
      config_maps_(loop, options_.namespace_name, metrics,
                   {.on_loaded = [this](const auto& configuration) { on_configuration(configuration); },
                    .on_unusable = handlers_.on_cannot_start,
                    .on_refused = [this](PostEvent warning) { carry_out({std::move(warning)}); }}),
      // On the connection for writes, which is then open when the first bind needs it.
      review_(client_, std::string(Outbox::kConnection), needed_permissions(),
              [this](const kube::AccessReview::Verdict& verdict) { on_reviewed(verdict); }) {}

void ClusterLink::carry_out(Effects effects) {
  client_.loop().post([this, effects = std::move(effects)]() mutable {
    if (!outbox_) return;
    for (Effect& effect : effects) {
      if (auto* lookup = std::get_if<LookUpGroups>(&effect)) lookups_->look_up(std::move(lookup->user));
    }
    outbox_->carry_out(std::move(effects));
  });
}

std::vector<kube::Permission> ClusterLink::needed_permissions() {
  std::vector<kube::Permission> needed = Outbox::permissions();
  for (const auto& watches : {config_maps_.watches(), watches_for_engine(facts_, Settings{})}) {
    for (const Watch& watch : watches) {
      if (watch.collection.optional) continue;
      for (const char* verb : {"list", "watch"}) needed.push_back({verb, watch.collection.resource});
    }
  }
  return needed;
}

void ClusterLink::on_reviewed(const kube::AccessReview::Verdict& verdict) {
  if (verdict && !verdict->empty()) {
    handlers_.on_cannot_start(diagnose_denied(options_.access, *verdict));
    return;
  }
  // A cluster may forbid the question itself. Then the first lists have to tell.
  if (!verdict && verdict.error().status != kube::status::kForbidden) {
    handlers_.on_cannot_start(diagnose_contact(options_.access, verdict.error()));
    return;
  }
  log_->info("Connected to {} with {}.", options_.access.endpoint.server, options_.access.origin);
  for (Watch& watch : config_maps_.watches()) follow(std::move(watch));
}

void ClusterLink::on_configuration(const std::shared_ptr<const Configuration>& configuration) {
  facts_.add(ConfigurationChanged{std::make_shared<const Configuration>(with_environment(*configuration))});
  if (outbox_) return;
  facts_.flush();
  auto ready = open_directory(*configuration);
  if (ready) ready = handlers_.on_configured();
  if (!ready) {
    handlers_.on_cannot_start(ready.error());
    return;
  }
  outbox_ = std::make_unique<Outbox>(client_, facts_, metrics_, configuration->settings, options_.instance);
  for (Watch& watch : watches_for_engine(facts_, configuration->settings)) follow(std::move(watch));
}

std::expected<void, std::string> ClusterLink::open_directory(const Configuration& configuration) {
  auto opened =
      directory::open_directory(configuration.queues->default_partition().group_resolver, options_.ldap_folder);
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

void ClusterLink::follow(Watch watch) {
  const kube::Resource& resource = watch.collection.resource;
  const auto listed = std::make_shared<bool>(false);
  watch.handlers.on_synced = [this, resource, listed, on_synced = std::move(watch.handlers.on_synced)] {
    *listed = true;
    log_->debug("Listed {}.", resource.label());
    on_synced();
  };
  watch.handlers.on_setback = [this, resource, listed](const kube::WatchSetback& setback) {
    // A cluster without an optional kind is in order.
    if (setback.kind != kube::WatchSetback::Kind::Unavailable) {
      metrics_.api_failed(setback.verb, resource.plural, setback.response.status);
    }
    if (!*listed && setback.kind == kube::WatchSetback::Kind::Failed && is_lasting_refusal(setback.response)) {
      handlers_.on_cannot_start(diagnose_refused_list(options_.access, resource, setback.response));
      return;
    }
    log_setback(resource, setback);
  };
  watches_.emplace_back(client_, std::move(watch.collection), std::move(watch.handlers));
}

void ClusterLink::log_setback(const kube::Resource& resource, const kube::WatchSetback& setback) {
  const std::string why = kube::describe(setback.response);
  switch (setback.kind) {
    case kube::WatchSetback::Kind::Failed:
      log_->warn("Could not {} {}, and will try again in {}: {}", setback.verb, resource.label(),
                 format_duration(std::chrono::round<std::chrono::milliseconds>(setback.pause)), why);
      return;
    case kube::WatchSetback::Kind::Outdated: log_->info("Listing {} again: {}", resource.label(), why); return;
    case kube::WatchSetback::Kind::Unavailable:
      log_->info("Going on without a {} of {} until it is available: {}", setback.verb, resource.label(), why);
      return;
  }
}

}  // namespace alicorn::cluster
