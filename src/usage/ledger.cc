#include "usage/ledger.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "usage/day_format.h"
#include "usage/merge.h"

namespace alicorn::usage {
namespace {

void add_part_of(const MissingSpan& span, Date date, Day& day) {
  const MissingSpan part = {std::max<Instant>(span.from, date), std::min<Instant>(span.to, day_after(date)),
                            span.lacks};
  if (part.from < part.to) day.missing.push_back(part);
}

}  // namespace

Ledger::Ledger(Instant start) : book_{.since = start, .through = start}, unwatched_{Instant::min(), start} {
  add_part_of(unwatched_, date_of(start), book_.today);
}

Ledger::Ledger(Book book, Instant complete_since)
    : book_(std::move(book)), floor_(book_.through), unwatched_{book_.through, complete_since} {
  add_part_of(unwatched_, date_of(book_.through), book_.today);
}

// A pod that is found running begins in the past, so the sweep starts at the earliest change. What the accounts held
// before counts only from the book's end, and joins the sweep there.
void Ledger::advance(std::span<const UsageChange> changes, Instant now, const NameSet& listed) {
  const Instant before = book_.through;
  book_.through = std::max(before, now);
  const Date first_kept = first_kept_date(book_.through);
  const Instant floor = std::max<Instant>(floor_, first_kept);

  std::vector<std::pair<Instant, const UsageChange*>> events = {{std::max(before, floor), nullptr}};
  events.reserve(changes.size() + 1);
  for (const UsageChange& change : changes) {
    const Instant at = change.until == kNever ? change.from : change.until;
    events.emplace_back(std::clamp(at, floor, book_.through), &change);
  }
  std::ranges::stable_sort(events, {}, [](const auto& event) { return event.first; });

  cursor_ = events.front().first;
  book_.since = std::max<Instant>(std::min(book_.since, cursor_), first_kept);
  open_.emplace(date_of(before), std::move(book_.today));
  std::map<UsageOwner, Account> earlier = std::exchange(accounts_, {});
  for (const auto& [at, change] : events) {
    sweep_to(at, listed);
    if (change != nullptr) {
      apply(*change, change->until == kNever ? 1 : -1);
    } else {
      rejoin(earlier);
    }
  }
  sweep_to(book_.through, listed);
  count_all();

  book_.today = std::move(open(date_of(book_.through)));
  open_.clear();
  merge_to_fit(book_.today.rows, kMostRowBytes, listed);
  book_.closed.erase(book_.closed.begin(), book_.closed.lower_bound(first_kept));
}

void Ledger::fit_today(const NameSet& listed) { fit_and_pack(date_of(book_.through), book_.today, listed); }

Day& Ledger::open(Date date) {
  const auto [entry, is_new] = open_.try_emplace(date);
  if (!is_new) return entry->second;
  if (const auto closed = book_.closed.find(date); closed != book_.closed.end()) {
    entry->second = unpack_day(date, *closed->second).value_or(Day());
  } else {
    add_part_of(unwatched_, date, entry->second);
  }
  return entry->second;
}

void Ledger::sweep_to(Instant time, const NameSet& listed) {
  for (Date date = date_of(cursor_); day_after(date) <= time; date = day_after(date)) {
    cursor_ = day_after(date);
    count_all();
    book_.closed[date] = fit_and_pack(date, open(date), listed);
    open_.erase(date);
  }
  cursor_ = time;
}

// The sweep counts all accounts at each midnight, so the time to count lies within one day.
void Ledger::count(const UsageOwner& owner, Account& account) {
  const Instant from = std::exchange(account.counted_until, cursor_);
  if (from == cursor_) return;
  const double seconds = std::chrono::duration<double>(cursor_ - from).count();
  Use& use = open(date_of(from)).rows[owner];
  for (const auto& [name, amount] : account.pods) use.pods[name] += static_cast<double>(amount) * seconds;
  for (const auto& [name, amount] : account.placeholders)
    use.placeholders[name] += static_cast<double>(amount) * seconds;
  use.latest_created = std::max(use.latest_created, account.latest_created);
}

void Ledger::count_all() {
  for (auto& [owner, account] : accounts_) count(owner, account);
}

void Ledger::apply(const UsageChange& change, int sign) {
  const auto entry = accounts_.try_emplace(change.owner, Account{.counted_until = cursor_}).first;
  Account& account = entry->second;
  count(change.owner, account);
  account.latest_created = std::max(account.latest_created, change.created);
  SortedMap<Total>& held = change.placeholder ? account.placeholders : account.pods;
  for (const auto& [name, amount] : change.size) {
    held[name] += static_cast<Total>(amount) * change.pods * sign;
    if (held[name] == 0) held.erase(name);
  }
  if (account.pods.empty() && account.placeholders.empty()) accounts_.erase(entry);
}

void Ledger::rejoin(std::map<UsageOwner, Account>& earlier) {
  count_all();
  for (auto& [owner, account] : earlier) account.counted_until = cursor_;
  accounts_.merge(earlier);
  for (const auto& [owner, rest] : earlier) {
    Account& account = accounts_.at(owner);
    for (const auto& [name, amount] : rest.pods) account.pods[name] += amount;
    for (const auto& [name, amount] : rest.placeholders) account.placeholders[name] += amount;
    account.latest_created = std::max(account.latest_created, rest.latest_created);
  }
}

}  // namespace alicorn::usage
