#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/laws/referee.h"
#include "harness/remedies/remedy_follower.h"
#include "harness/scenario_words.h"
#include "harness/test_cluster.h"
#include "harness/test_server.h"

namespace alicorn::test {

// Plays the commands of a scenario file against the engine. tests/engine/scenarios/README.md lists them.
class Scenario {
 public:
  explicit Scenario(Scrutiny scrutiny = Scrutiny::Totals);
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;

  // Returns what the engine did in answer, one line each. Throws a Violation if the engine breaks a law, and
  // std::invalid_argument if the line makes no sense.
  std::vector<std::string> play(const std::string& line);

  // What the engine had done in answer to a line that threw.
  const std::vector<std::string>& cut_short() const { return output_; }

  RemedyFollower follower_for(const std::string& pod);
  const TestCluster& cluster() const { return cluster_; }
  // What the engine's steps have cost, without the views that the scenario reads.
  struct Cost {
    std::uint64_t work = 0;
    std::chrono::duration<double> processor_time{};
    std::chrono::duration<double> longest_step{};
  };
  Cost take_cost() { return std::exchange(cost_, {}); }
  const TestServer& server() const { return server_; }
  const std::set<std::string>& open_lookups() const { return open_lookups_; }
  // Those since they were last shown.
  const std::vector<Record>& records() const { return records_; }

 private:
  void run(const std::string& command, const std::string& subject, const Words& rest);
  bool change_cluster(const std::string& command, const std::string& subject, const Words& rest);
  void change_setting(const std::string& name, const Words& words);
  void put_node(const std::string& name, const Words& words);
  void put_pod(const std::string& name, const Words& words);
  void put_group(const std::string& name, const Words& words);
  void put_job(const std::string& name, const Words& words);
  void remove(const std::string& subject, const Words& words);
  void finish(const std::string& name, const Words& words);
  std::string real_name(const std::string& name, bool terminating) const;
  void report_spark_job(const std::string& name, const Words& words);
  void answer_lookup(const std::string& user, const Words& groups);

  void restart();
  void start_standby();
  void fail_over();

  void show(const std::string& kind, const Words& names);
  void explain(const std::string& subject, const Words& words);
  void follow(const std::string& pod, const std::string& kind);
  void report_new_waits();

  void sleep(Duration duration);
  void settle();
  void come_to_rest();
  void step(const Words& order);
  void take(const Effect& effect);
  bool is_shown(const PostEvent& event) const;

  TestCluster cluster_;
  Modes modes_;
  TestServer server_{cluster_, modes_};
  Scrutiny scrutiny_;
  Referee leader_{scrutiny_};
  std::optional<Referee> standby_;
  QueueFileDraft draft_;
  bool draft_changed_ = false;
  std::set<std::string> open_lookups_;
  std::set<std::string> reported_waiting_;
  Instant wake_ = kNever;
  Cost cost_;
  std::vector<Record> records_;
  std::vector<std::string> output_;
};

}  // namespace alicorn::test
