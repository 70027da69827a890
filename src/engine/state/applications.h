#pragma once

#include <absl/container/btree_map.h>

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/state/application.h"
#include "engine/state/application_index.h"
#include "engine/state/archive.h"
#include "engine/state/queue_tree.h"
#include "engine/state/spark_runs.h"

namespace alicorn::engine {

// An application that has passed every check, so that entering its queue cannot fail.
struct Admission {
  PodSpecPtr originator;
  User user;
  std::string queue;
  const NamespaceSpec* space = nullptr;
  PodSpecPtr declares_gang;  // Null for an ordinary application.
};

// The applications, and their way through their states.
class Applications {
 public:
  // How long an application without pods waits for another.
  static constexpr Duration kCompletingTime = std::chrono::seconds(30);

  Applications(ResourceNames& names, QueueTree& queues, Journal& journal)
      : names_(names), queues_(queues), journal_(journal) {}

  Application* find(const std::string& id) { return live_.with_id(id); }
  const ApplicationIndex& live() const { return live_; }
  std::vector<Application*> by_id();
  const Archive& finished() const { return finished_; }
  const Archive& rejected() const { return rejected_; }
  const ApplicationRow* rejection_of(const PodSpec& pod) const;
  std::map<ApplicationState, std::size_t> archived_by_state() const;

  // A pod must then join it.
  Application& admit(Admission admission, Instant now);
  void record_rejection(const PodSpecPtr& pod, const User& user, const std::string& message,
                        std::vector<RuleOutcome> placement, Instant now);

  void pod_joins(Application& application, const PodSpec& pod, Instant now);
  // Ends a Completing application as soon as its placeholders have gone.
  void stop_waiting_for_pods(Application& application, Instant now);
  // The same for those without pods in a deleted namespace, so that a new one of its name neither sees nor joins them.
  void end_idle_in(const std::function<bool(const std::string&)>& is_deleted, Instant now);
  // For one that another engine saw start. It may have no placed pod now.
  void has_run(Application& application, Instant since, Instant now);
  // After its pods have changed.
  void settle(Application& application, Instant now);

  // Any change to a gang makes its review due at once.
  void review_gang_at(Application& application, Instant when);
  Application* take_gang_due(Instant now);
  Application* take_pod_group_due(Instant now);

  void spark_job_seen(const std::shared_ptr<const SparkJobSpec>& job, Instant now);
  Listed<NamespacedName, SparkJobSpec>& spark_jobs() { return spark_runs_.jobs(); }

  // Returns whether any live one has ended.
  bool expire(Instant now);
  Instant next_expiry() const;

 private:
  using Reviews = absl::btree_map<std::pair<Instant, std::string>, Application*>;

  Application* take_due(const Reviews& reviews, Instant now);
  void enter(Application& application, ApplicationState state, Instant now);
  std::string id_for_rejection(const PodSpec& pod);
  static void settle_slots(Application& application);
  void open_accounts(Application& application);
  void close_accounts(Application& application);
  void end_at(Application& application, Instant when);
  void finish(Application& application, Instant now);
  void amend_finished(const NamespacedName& run, ApplicationState verdict, Instant now);

  ResourceNames& names_;
  QueueTree& queues_;
  Journal& journal_;
  ApplicationIndex live_;
  absl::btree_map<std::pair<Instant, std::string>, Application*> completing_;  // Those without pods, by their end.
  Reviews gang_reviews_;
  Reviews pod_group_reviews_;
  SparkRuns spark_runs_;
  Archive finished_;  // Keyed by Spark run.
  Archive rejected_;  // Keyed by identity.
};

}  // namespace alicorn::engine
