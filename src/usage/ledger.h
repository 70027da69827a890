#pragma once

#include <map>
#include <span>

#include "base/resources.h"
#include "usage/book.h"

namespace alicorn::usage {

// Turns the beginnings and ends of pods into daily totals. Its work follows the changes, the owners and the days, and
// not the pods that run.
class Ledger {
 public:
  // A first book. Pods that are found running count from their bind.
  explicit Ledger(Instant start);
  // Goes on with a book, so nothing before its `through` is counted again. Pods that ended between that time and
  // `complete_since` are unknown.
  Ledger(Book book, Instant complete_since);

  // Each end must follow its beginning, and be no earlier than the previous call's `now`. `listed` is for merging.
  void advance(std::span<const UsageChange> changes, Instant now, const NameSet& listed);
  // Merges today's rows as far as needed for them to be stored.
  void fit_today(const NameSet& listed);

  const Book& book() const { return book_; }

 private:
  // What an owner's pods hold, and its placeholders. The sums are exact, so that they return to zero.
  struct Account {
    SortedMap<Total> pods;
    SortedMap<Total> placeholders;
    Instant counted_until;
    Instant latest_created;
  };

  Day& open(Date date);
  void sweep_to(Instant time, const NameSet& listed);
  void count(const UsageOwner& owner, Account& account);
  void count_all();
  void apply(const UsageChange& change, int sign);
  void rejoin(std::map<UsageOwner, Account>& earlier);

  Book book_;
  Instant floor_ = Instant::min();
  std::map<UsageOwner, Account> accounts_;  // Only those that hold something.
  MissingSpan unwatched_;                   // Each day gets its part of this when it is opened.
  // While advancing.
  Instant cursor_;
  std::map<Date, Day> open_;
};

}  // namespace alicorn::usage
