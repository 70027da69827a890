#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <thread>
#include <vector>

#include "model/facts.h"
#include "usage/ledger.h"
#include "usage/reading.h"
#include "usage/recent_ends.h"

namespace alicorn::usage {

// Keeps the book of one engine at a time. The engine's thread only hands changes over: they are added up by whoever
// reads the book, or by a thread of the recorder's own once many have gathered.
class Recorder {
 public:
  Recorder();

  // These three are for the engine's thread, and never wait for the adding up.
  void add(std::span<const Fact> facts, UsageChanges step, Instant now);
  // Goes on with a stored book in place of the present one. `running` is what the engine has at this moment.
  void restore(Book stored, std::vector<UsageChange> running);
  // For a new engine.
  void reset();

  void set_store_status(StoreStatus status);
  // Waits a little while the store is being read, so that the first answer after a start is not needlessly short.
  Reading read();
  // Unset until the engine knows the cluster's pods.
  std::optional<Book> book_to_store();

 private:
  struct Restore {
    Book stored;
    std::vector<UsageChange> running;
    std::size_t position = 0;  // How many of the inbox's changes came before.
  };

  struct Inbox {
    bool is_new_engine = false;
    std::vector<UsageChange> changes;
    std::optional<Restore> restore;
    Instant now;
    std::optional<Instant> watching_since;  // Unset while pods may come and go unseen.
    NameSet listed = {kVcore, kMemory, kPods};
    NameSet namespaces;
  };

  // The caller holds inbox_mutex_.
  void note_names(const Fact& fact);
  void run(const std::stop_token& stop);
  // The caller holds ledger_mutex_. Returns false if the changes must wait for a list of the pods.
  bool catch_up();

  std::mutex inbox_mutex_;
  std::condition_variable_any changed_;
  Inbox inbox_;
  StoreStatus status_;

  std::mutex ledger_mutex_;  // Taken before inbox_mutex_.
  std::optional<Ledger> ledger_;
  NameSet listed_;
  RecentEnds ends_;

  std::jthread thread_;
};

}  // namespace alicorn::usage
