#include "usage/recorder.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <iterator>
#include <utility>
#include <variant>

namespace alicorn::usage {
namespace {

constexpr std::size_t kChangesPerRound = 4096;
// A day must fit even if nothing but these names is left of it.
constexpr std::size_t kMostListedNames = 256;
constexpr Duration kWaitForStore = std::chrono::seconds(3);

}  // namespace

Recorder::Recorder() : thread_(std::bind_front(&Recorder::run, this)) {}

void Recorder::add(std::span<const Fact> facts, UsageChanges step, Instant now) {
  const std::scoped_lock lock(inbox_mutex_);
  for (const Fact& fact : facts) note_names(fact);
  std::ranges::move(step.changes, std::back_inserter(inbox_.changes));
  inbox_.now = now;
  // While a standby lists again, the leader may start pods that it never sees. A leader's own list misses none.
  if (!step.synced && step.standing_by) inbox_.watching_since.reset();
  if (step.synced && !inbox_.watching_since) inbox_.watching_since = now;
  if (inbox_.changes.size() >= kChangesPerRound) changed_.notify_all();
}

void Recorder::note_names(const Fact& fact) {
  if (const auto* seen = std::get_if<NamespaceSeen>(&fact)) inbox_.namespaces.insert(seen->spec->name);
  if (const auto* gone = std::get_if<NamespaceGone>(&fact)) inbox_.namespaces.erase(gone->name);
  const auto list = [this](const std::string& resource) {
    if (!resource.empty() && inbox_.listed.size() < kMostListedNames) inbox_.listed.insert(resource);
  };
  if (const auto* node = std::get_if<NodeSeen>(&fact)) {
    for (const auto& [name, amount] : node->spec->capacity) list(name);
  }
  if (const auto* changed = std::get_if<ConfigurationChanged>(&fact)) {
    for (const auto& [device_class, resource] : changed->configuration->settings.device_classes) list(resource);
  }
  const auto* seen = std::get_if<DeviceObjectSeen>(&fact);
  if (seen != nullptr && source_of(seen->object) == Source::DeviceClasses) {
    const DeviceClassSpec& spec = *std::get<std::shared_ptr<const DeviceClassSpec>>(seen->object);
    list(spec.extended_resource.empty() ? std::string(kDeviceClassPrefix) + spec.key : spec.extended_resource);
  }
}

void Recorder::restore(Book stored, std::vector<UsageChange> running) {
  const std::scoped_lock lock(inbox_mutex_);
  inbox_.restore = {std::move(stored), std::move(running), inbox_.changes.size()};
}

void Recorder::reset() {
  const std::scoped_lock lock(inbox_mutex_);
  inbox_ = {.is_new_engine = true, .now = inbox_.now};
}

void Recorder::set_store_status(StoreStatus status) {
  const std::scoped_lock lock(inbox_mutex_);
  status_ = status;
  changed_.notify_all();
}

Reading Recorder::read() {
  std::unique_lock inbox_lock(inbox_mutex_);
  changed_.wait_for(inbox_lock, kWaitForStore, [this] { return status_.state != StoreState::Loading; });
  inbox_lock.unlock();

  const std::scoped_lock lock(ledger_mutex_);
  catch_up();
  inbox_lock.lock();
  Reading reading = {.store = status_, .listed = inbox_.listed, .namespaces = inbox_.namespaces};
  const bool is_stored_book = inbox_.restore.has_value();
  reading.book = is_stored_book ? inbox_.restore->stored : Ledger(inbox_.now).book();
  inbox_lock.unlock();
  if (!is_stored_book && ledger_) reading.book = ledger_->book();
  return reading;
}

std::optional<Book> Recorder::book_to_store() {
  const std::scoped_lock lock(ledger_mutex_);
  if (!catch_up()) return std::nullopt;
  ledger_->fit_today(listed_);
  return ledger_->book();
}

void Recorder::run(const std::stop_token& stop) {
  const auto has_work = [this] { return inbox_.changes.size() >= kChangesPerRound && inbox_.watching_since; };
  while (true) {
    if (std::unique_lock lock(inbox_mutex_); !changed_.wait(lock, stop, has_work)) return;
    const std::scoped_lock lock(ledger_mutex_);
    catch_up();
  }
}

bool Recorder::catch_up() {
  std::unique_lock lock(inbox_mutex_);
  const bool is_new_engine = std::exchange(inbox_.is_new_engine, false);
  const std::optional<Instant> watching_since = inbox_.watching_since;
  const Instant now = inbox_.now;
  std::vector<UsageChange> changes;
  std::optional<Restore> restore;
  if (watching_since) {
    changes.swap(inbox_.changes);
    restore.swap(inbox_.restore);
    listed_ = inbox_.listed;
  }
  lock.unlock();

  if (is_new_engine) {
    ledger_.reset();
    ends_ = {};
  }
  if (!watching_since) return false;
  if (restore) {
    const std::span all(changes);
    ends_.add(all.first(restore->position), now);
    std::vector<UsageChange> known = ends_.with_beginnings();
    std::ranges::move(restore->running, std::back_inserter(known));
    changes.erase(changes.begin(), changes.begin() + static_cast<std::ptrdiff_t>(restore->position));
    std::ranges::copy(changes, std::back_inserter(known));
    ledger_.emplace(std::move(restore->stored), std::max(*watching_since, ends_.complete_since()));
    ledger_->advance(known, now, listed_);
  } else {
    if (!ledger_) ledger_.emplace(*watching_since);
    ledger_->advance(changes, now, listed_);
  }
  ends_.add(changes, now);
  return true;
}

}  // namespace alicorn::usage
