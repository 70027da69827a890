#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "engine/scenario_words.h"
#include "engine/test_cluster.h"

namespace alicorn::test {

// Plays the commands of a scenario file against the engine. scenarios/README.md lists them.
class Scenario {
 public:
  Scenario();

  // Returns what the engine did in answer, one line each.
  std::vector<std::string> play(const std::string& line);

 private:
  void run(const std::string& command, const std::string& subject, const Words& rest);
  void put_node(const std::string& name, const Words& words);
  void put_pod(const std::string& name, const Words& words);
  void answer(const std::string& pod, const Words& words);
  void report_spark_job(const std::string& name, const Words& words);
  void answer_lookup(const std::string& user, const Words& groups);
  void sleep(Duration duration);
  void restart();
  void show(const std::string& kind, const Words& names);

  void explain(const std::string& subject, const Words& words);
  std::string real_name(const std::string& name) const;

  void settle();
  void take(const Effect& effect);
  template <typename Write>
  bool attempt(const Write& write, const std::string& verb, const std::string& subject);
  bool is_shown(const PostEvent& event) const;
  void report_new_waits();

  TestCluster cluster_;
  Engine engine_;
  QueueFileDraft draft_;
  bool draft_changed_ = false;
  std::set<std::string> modes_;
  std::map<std::string, Bind> unanswered_;
  std::set<std::string> reported_waiting_;
  Instant wake_ = kNever;
  std::vector<Record> records_;
  std::vector<std::string> output_;
};

}  // namespace alicorn::test
