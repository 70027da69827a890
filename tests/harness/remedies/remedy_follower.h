#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "harness/scenario_words.h"

namespace alicorn::test {

// Does what the explanation of one pod advises, and throws a Violation unless its job then starts or meets another
// cause.
class RemedyFollower {
 public:
  struct Stage {
    const Engine& engine;
    TestCluster& cluster;
    QueueFileDraft& draft;
    std::function<void()> settle;  // Runs the engine until it is quiet, while time stands still.
    std::function<void()> rest;    // Lets time pass too.
  };

  RemedyFollower(Stage stage, const std::string& pod_name);

  // The remedies that can be followed without a person's judgement, by their kinds: "raise", "wait", "add" and so on.
  std::map<std::string, std::string> remedies() const;
  void follow(const std::string& kind);

 private:
  using Action = std::function<void(RemedyFollower&)>;
  struct Remedy {
    std::string kind;
    Action action;
  };

  std::optional<Remedy> read(const std::string& text) const;
  std::optional<Remedy> read_change_of_pod(const std::string& text) const;
  std::optional<NodeSpec> node_with(const ResourceMap& room) const;
  // The applications that run under the limit in the way. Unset if another job waits there too.
  std::optional<std::vector<const ApplicationRow*>> running_under_limit() const;

  void raise_limits(const std::string& text);
  void let_preempt(const std::string& text);
  void wait_for(const ResourceMap& freed);
  void add_node(NodeSpec node, std::int64_t pods);
  void limit_run_time(const std::string& word);
  void change_pod(const std::function<void(PodSpec&)>& change);

  std::optional<PodExplanation> explain(const PodSpec& pod) const;
  std::int64_t started() const;
  // Whether a pod of the job that has never started is now kept by something for which `is_same` holds.
  bool still_waits(const std::function<bool(const PodExplanation&)>& is_same) const;
  // A job that lacks nodes too leaves its quota to those behind it, and then meets the same limit again.
  bool has_room_on_nodes() const;
  void expect_other_cause() const;

  Stage stage_;
  ClusterView view_;
  PodSpecPtr pod_;
  PodExplanation before_;
  std::vector<PodSpecPtr> job_;  // The waiting pods that a remedy must get past their cause.
};

}  // namespace alicorn::test
