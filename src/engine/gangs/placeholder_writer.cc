#include "engine/gangs/placeholder_writer.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string_view>

#include "engine/commit/events.h"

namespace alicorn::engine {
namespace {

// A placeholder that is created and deleted during a relist is never seen.
constexpr Duration kWatchPatience = std::chrono::minutes(2);
constexpr std::size_t kMostUnseen = 256;
// Whatever deletes placeholders may delete the next one too.
constexpr Duration kPauseAfterLoss = std::chrono::seconds(1);

std::string name_part(std::string_view text, std::size_t length) {
  std::string part(text.substr(0, length));
  for (char& c : part) c = absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '-';
  return part;
}

// The engine has no random numbers. The time keeps names apart across restarts.
std::string placeholder_name(const Application& application, const TaskGroup& group, Instant now) {
  constexpr std::string_view kDigits = "abcdefghijklmnopqrstuvwxyz0123456789";
  const Creation& creation = application.gang->creation;
  std::size_t bits = std::hash<std::string>()(
      fmt::format("{} {} {}", creation.owner_uid, now.time_since_epoch().count(), creation.sent));
  std::string name = fmt::format("tg-{}-{}-", name_part(application.originator->membership->application_id, 28),
                                 name_part(group.spec->name, 20));
  for (int i = 0; i < 10; ++i, bits /= kDigits.size()) name += kDigits[bits % kDigits.size()];
  return name;
}

void drop_request(Creation& creation, const std::string& name) {
  if (const auto request = creation.requests.extract(name)) --request.mapped().group->requested;
}

// Returns when the next one is given up.
Instant drop_lost_requests(Creation& creation, Instant now) {
  Instant next = kNever;
  absl::erase_if(creation.requests, [&](const auto& entry) {
    const bool lost = entry.second.lost_at <= now;
    entry.second.group->requested -= lost ? 1 : 0;
    creation.has_lost_some |= lost;
    if (!lost) next = std::min(next, entry.second.lost_at);
    return lost;
  });
  return next;
}

}  // namespace

std::optional<Instant> PlaceholderWriter::top_up(Application& application) {
  Gang& gang = *application.gang;
  Creation& creation = gang.creation;
  if (std::ranges::all_of(gang.groups, [](const TaskGroup& group) { return group.present() >= group.spec->members; })) {
    if (!std::exchange(creation.complete, true)) state_.requeue(Requeue::GangChanged);
    creation.first_attempt = kNever;
    creation.failures = 0;
    creation.has_lost_some = false;
    creation.refusal.clear();
    return kNever;
  }
  if (std::exchange(creation.complete, false)) {
    creation.not_before = state_.now() + kPauseAfterLoss;
    state_.requeue(Requeue::GangChanged);
  }
  const Pod* owner = owner_of(application);
  if (owner == nullptr) return std::nullopt;

  const Instant next_loss = drop_lost_requests(creation, state_.now());
  if (creation.has_lost_some && creation.refusal.empty()) {
    creation.refusal = "they never reach the scheduler, as when a webhook gates them or changes their schedulerName";
  }
  if (next_group(application) != nullptr && !std::exchange(creation.in_line, true)) put_in_line(application, *owner);
  return std::min(next_loss, creation.not_before > state_.now() ? creation.not_before : kNever);
}

void PlaceholderWriter::put_in_line(const Application& application, const Pod& owner) {
  line_.push(application.namespace_name(),
             {.round = application.gang->creation.sent / kWindow,
              .lateness = -std::int64_t{owner.spec->priority},
              .submitted = application.submitted,
              .application = application.id},
             application.id);
}

void PlaceholderWriter::seen(const Pod& placeholder) {
  drop_request(placeholder.application->gang->creation, placeholder.spec->name);
}

void PlaceholderWriter::missed(Application& application, const PodSpec& placeholder) {
  Creation& creation = application.gang->creation;
  if (!creation.requests.contains(placeholder.name)) return;
  drop_request(creation, placeholder.name);
  creation.not_before = std::max(creation.not_before, state_.now() + kPauseAfterLoss);
  state_.applications().review_gang_at(application, state_.now());
}

// The first pod while it lasts, and then the oldest. The garbage collector would delete the dependants of one that has
// gone.
const Pod* PlaceholderWriter::owner_of(Application& application) {
  std::string& uid = application.gang->creation.owner_uid;
  const Pod* owner = state_.pods().find(uid.empty() ? application.originator->uid : uid);
  if (owner == nullptr || owner->application != &application) {
    owner = nullptr;
    for (const Pod* pod : application.pods) {
      if (pod->is_placeholder()) continue;
      if (owner == nullptr || OldestFirst()(pod, owner)) owner = pod;
    }
  }
  if (owner != nullptr) uid = owner->spec->uid;
  return owner;
}

// The group for which one may be created now. After a failure, one attempt at a time finds out whether it lasts.
TaskGroup* PlaceholderWriter::next_group(Application& application) const {
  Gang& gang = *application.gang;
  const Creation& creation = gang.creation;
  if (gang.phase != GangPhase::Forming || creation.not_before > state_.now()) return nullptr;
  const auto is_in_flight = [](const auto& entry) { return entry.second.lost_at == kNever; };
  if (creation.requests.size() >= kMostUnseen ||
      (creation.failures != 0 && std::ranges::any_of(creation.requests, is_in_flight))) {
    return nullptr;
  }
  const auto lacking =
      std::ranges::find_if(gang.groups, [](const TaskGroup& g) { return g.present() + g.requested < g.spec->members; });
  return lacking == gang.groups.end() ? nullptr : &*lacking;
}

void PlaceholderWriter::send_due() {
  while (line_.can_pop(kWindow)) {
    Application* application = state_.applications().find(line_.pop());
    if (application == nullptr || !application->gang) continue;
    TaskGroup* group = next_group(*application);
    const Pod* owner = group == nullptr ? nullptr : owner_of(*application);
    application->gang->creation.in_line = owner != nullptr;
    if (owner == nullptr) continue;
    send(*application, *group, *owner);
    put_in_line(*application, *owner);
  }
}

void PlaceholderWriter::send(Application& application, TaskGroup& group, const Pod& owner) {
  Gang& gang = *application.gang;
  Creation& creation = gang.creation;
  if (creation.sent++ == 0) {
    out_.emplace_back(gang_event(*application.originator, EventType::Normal, "CreatingPlaceholders",
                                 fmt::format("Creating placeholders to hold room for {} members.", gang.spec().members),
                                 state_.now()));
  }
  creation.first_attempt = std::min(creation.first_attempt, state_.now());
  const std::string name = placeholder_name(application, group, state_.now());
  creation.requests[name] = {.group = &group};
  ++group.requested;
  const WriteId id = ids_.next();
  line_.started(application.namespace_name());
  in_flight_[id] = {.namespace_name = application.namespace_name(), .application = application.id, .name = name};
  out_.emplace_back(CreatePlaceholder{.id = id,
                                      .name = name,
                                      .owner = owner.spec,
                                      .gang = gang.declared_by->membership->gang,
                                      .group = static_cast<std::size_t>(&group - gang.groups.data()),
                                      .declared_by = gang.declared_by});
}

void PlaceholderWriter::write_ended(const WriteEnded& fact) {
  const Flight flight = std::move(in_flight_.extract(fact.id).mapped());
  line_.ended(flight.namespace_name);
  Application* application = state_.applications().find(flight.application);
  if (application == nullptr || !application->gang || application->gang->phase != GangPhase::Forming) return;
  Creation& creation = application->gang->creation;
  const auto request = creation.requests.find(flight.name);
  if (fact.outcome != WriteOutcome::Landed && request != creation.requests.end()) {
    drop_request(creation, flight.name);
    failed(*application, fact);
  } else {
    if (request != creation.requests.end()) request->second.lost_at = state_.now() + kWatchPatience;
    if (creation.not_before <= state_.now()) {  // Otherwise a quota has let in the first few, and refused the rest.
      creation.failures = 0;
      creation.refusal.clear();
    }
  }
  state_.applications().review_gang_at(*application, state_.now());
}

void PlaceholderWriter::failed(Application& application, const WriteEnded& fact) {
  Creation& creation = application.gang->creation;
  if (creation.not_before > state_.now()) return;  // One of many that were sent together.
  creation.not_before = state_.now() + back_off_after(creation.failures++, fact.retry_after);
  if (fact.outcome == WriteOutcome::NotTried) return;
  creation.refusal = fact.detail.empty() ? "no answer" : fact.detail;
  if (fact.outcome != WriteOutcome::Refused && creation.failures == 1) return;
  out_.emplace_back(
      gang_event(*application.originator, EventType::Warning, "PlaceholderCreateFailed",
                 fmt::format("A placeholder could not be created, which is retried until the gang times out: {}",
                             creation.refusal),
                 state_.now()));
}

}  // namespace alicorn::engine
