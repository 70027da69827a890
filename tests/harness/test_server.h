#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/test_cluster.h"
#include "model/effects.h"

namespace alicorn::test {

// Those of a scenario, which scenarios/README.md lists.
using Modes = std::set<std::string>;

// A command names a write or a pod that is not there. It has changed nothing.
class NoSuchSubject : public std::invalid_argument {
 public:
  explicit NoSuchSubject(const std::string& name) : std::invalid_argument("there is no " + name) {}
};

// What lies between the engine and a cluster's objects: the API server, the network and the controllers.
//
// A write is carried out and answered in two moves, and either may be late or left out. Its name is "VERB:SUBJECT" or,
// for a bind, the pod alone. Of several writes with one name, the latest is meant.
class TestServer {
 public:
  struct OpenWrite {
    std::string name;
    Effect effect;
    WriteId id;
    Instant sent_at;
    Instant answered_at;
    bool delayed = false;
    bool answered = false;  // As unclear, so it may still land.
    std::optional<WriteOutcome> result;
  };

  TestServer(TestCluster& cluster, const Modes& modes) : cluster_(cluster), modes_(modes) {}

  // Returns the line to print for it, if any. An effect that is not a write is ignored.
  std::optional<std::string> receive(const Effect& effect);

  void delay(const std::string& name);
  // Carries the write out, and keeps the answer back.
  void land(const std::string& name);
  // "landed", "lost", "conflict", "refused", "throttled" or "unclear".
  void answer(const std::string& name, const std::string& outcome, Duration retry_after);
  // Carries out and answers the writes that are not delayed.
  void serve_prompt_writes();
  void serve_all_writes();
  // The writes of a scheduler that has stopped are fenced off by their time-out.
  void drop_all_writes() { open_.clear(); }

  // Removes the pod. In the mode `recreate-victims`, a victim's controller then creates it again.
  void end_pod(const std::string& name);
  // Ends every terminating pod, binds every claim that can be, and frees the devices of pods that have gone.
  void run_controllers();

  const std::list<OpenWrite>& open_writes() const { return open_; }
  std::size_t writes_received() const { return writes_received_; }

 private:
  using Position = std::list<OpenWrite>::iterator;

  Position latest(const std::string& name, bool (*suits)(const OpenWrite&));
  WriteOutcome carry_out(OpenWrite& write);
  void reply(WriteId id, WriteOutcome outcome, Duration retry_after = {});

  TestCluster& cluster_;
  const Modes& modes_;
  std::list<OpenWrite> open_;
  std::size_t writes_received_ = 0;
};

}  // namespace alicorn::test
