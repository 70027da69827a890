#include "engine/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string_view>

namespace alicorn::engine {
namespace {

std::string spell(const Resources& resources) {
  std::string text;
  for (const auto& [name, amount] : resources) text += fmt::format(" {}={}", *name, saturated(amount));
  return "{" + text + " }";
}

struct Recount {
  Resources used;
  Resources pending;  // For a node, what foreign pods occupy is counted here.
  Priorities priorities;
  std::size_t pods = 0;
  std::uint64_t running = 0;
  std::uint64_t applications = 0;
};

class Auditor {
 public:
  explicit Auditor(State& state) : state_(state) {}

  std::vector<std::string> run(const Backlog& backlog, const NodeFinder& finder, const Vocabulary& vocabulary) {
    state_.pods().for_each([&](const Pod& pod) { count_pod(pod); });
    for (const Application* application : state_.applications().by_id()) check_application(*application);
    check_queue(state_.queues().root());
    check_nodes();
    same("the backlog", "classes", backlog.class_count(), classes_.size());
    same("the engine", "sizes", vocabulary.sizes.size(), sizes_.size());
    same("the engine", "shapes", finder.shape_count(), shapes_.size());
    rule_parts_.erase(nullptr);
    same("the engine", "filters, profiles, peer rules and volume lists", vocabulary.rules.interned_count(),
         rule_parts_.size());
    std::ranges::sort(faults_);
    return std::move(faults_);
  }

 private:
  void count_pod(const Pod& pod) {
    const std::string& name = pod.spec->name;
    expect(pod.size->to_map() == pod.spec->requests, name, "has a size other than its requests");
    expect(!pod.assumed || pod.node != nullptr, name, "is assumed on no node");
    expect((pod.lane != nullptr) == (pod.application != nullptr && pod.node == nullptr && !pod.paused), name,
           "is waiting outside the backlog, or in it without waiting");
    sizes_.insert(&*pod.size);
    const auto& [profile, rules, volumes] = pod.occupant;
    rule_parts_.insert({&*profile, rules ? &*rules : nullptr, volumes ? &*volumes : nullptr});
    if (pod.lane != nullptr) count_lane(*pod.lane, pod);
    if (pod.node != nullptr) {
      expect(pod.node->pods.contains(pod), name, "is missing from its node");
      Recount& node = recounts_[pod.node];
      (pod.spec->ours ? node.used : node.pending) += *pod.size;
      ++node.pods;
    }
    if (pod.application != nullptr) count_member(pod);
  }

  void count_lane(const Lane& lane, const Pod& pod) {
    const ClassKey& key = *lane.pod_class;
    const Application& application = *pod.application;
    expect(key.user == application.accounts.front() && key.group == application.group_account &&
               key.needs_slot == application.needs_slot() && key.priority == pod.spec->priority &&
               key.shape->size == pod.size && key.shape->occupant == pod.occupant &&
               *key.shape->filter == pod.spec->node_filter,
           pod.spec->name, "is in the wrong class");
    expect(lane.contender->key == sort_key(application), application.id, "is sorted by a stale key");
    classes_.insert(&key);
    shapes_.insert(&*key.shape);
    rule_parts_.insert(&*key.shape->filter);
  }

  void count_member(const Pod& pod) {
    expect(pod.application->pods.contains(pod), pod.spec->name, "is missing from its application");
    expect(pod.node == nullptr || pod.node->known(), pod.spec->name, "is allocated on an unknown node");
    Recount& application = recounts_[pod.application];
    ++application.pods;
    (pod.node != nullptr ? application.used : application.pending) += *pod.size;
    if (pod.node != nullptr) return;
    application.priorities.add(pod.spec->priority);
    recounts_[pod.application->queue].priorities.add(pod.spec->priority);
  }

  void check_application(const Application& application) {
    const Recount& recount = recounts_[&application];
    const bool running = application.state == ApplicationState::Running;
    same(application.id, "usage", application.used, recount.used);
    same(application.id, "demand", application.pending, recount.pending);
    same(application.id, "pods", application.pods.size(), recount.pods);
    expect(application.priorities == recount.priorities, application.id, "has the wrong priorities");
    expect(application.queue->applications.contains(application), application.id, "is missing from its queue");
    expect((application.state == ApplicationState::Completing) == (recount.pods == 0), application.id,
           "is Completing with pods, or not Completing without any");
    expect(recount.used.empty() || (running && application.counts_in_accounts), application.id, "runs without a slot");
    expect(running || !application.counts_in_accounts, application.id, "holds a slot without running");

    for (const Queue& queue : PathToRoot(*application.queue)) add(recounts_[&queue], recount, running);
    for (const Account* account : application.accounts)
      add(recounts_[account], recount, application.counts_in_accounts);
  }

  static void add(Recount& sum, const Recount& application, bool running) {
    sum.used += application.used;
    sum.pending += application.pending;
    sum.running += running ? 1 : 0;
    ++sum.applications;
  }

  void check_queue(const Queue& queue) {
    Recount& recount = recounts_[&queue];
    for (const auto& [path, child] : queue.children) {
      check_queue(*child);
      if (child->priority) recount.priorities.add(*child->priority);
    }
    same(queue.path, "usage", queue.used, recount.used);
    same(queue.path, "demand", queue.pending, recount.pending);
    same(queue.path, "running applications", queue.running, recount.running);
    expect(queue.priorities == recount.priorities, queue.path, "has the wrong priorities");
    expect(queue.priority.has_value() != recount.pending.empty(), queue.path, "shows a priority without demand");
    const bool wanted = queue.parent == nullptr || (queue.config && !queue.draining) || !queue.children.empty();
    expect(wanted || recount.applications != 0, queue.path, "should have been removed");
    for (const auto& [key, account] : queue.accounts) {
      const std::string title = account.name + " in " + queue.path;
      same(title, "usage", account.used, recounts_[&account].used);
      same(title, "running applications", account.running, recounts_[&account].running);
      same(title, "applications", account.applications, recounts_[&account].applications);
    }
  }

  void check_nodes() {
    Resources capacity;
    for (const Node* node : state_.nodes().by_name()) {
      const Recount& recount = recounts_[node];
      Resources free;
      free += node->capacity;
      free -= recount.used;
      free -= recount.pending;
      same(node->name, "allocated", node->allocated, recount.used);
      same(node->name, "occupied", node->occupied, recount.pending);
      same(node->name, "free", node->free, free);
      same(node->name, "pods", node->pods.size(), recount.pods);
      expect(node->known() || recount.pods != 0, node->name, "should have been removed");
      capacity += node->capacity;
    }
    same("root", "capacity", state_.queues().root().max, capacity);
  }

  void expect(bool holds, std::string_view who, std::string_view fault) {
    if (!holds) faults_.push_back(fmt::format("{} {}", who, fault));
  }
  void same(std::string_view who, std::string_view what, const Resources& kept, const Resources& counted) {
    if (kept != counted) expect(false, who, fmt::format("records {} {}, not {}", what, spell(kept), spell(counted)));
  }
  void same(std::string_view who, std::string_view what, std::uint64_t kept, std::uint64_t counted) {
    if (kept != counted) expect(false, who, fmt::format("records {} {}, not {}", kept, what, counted));
  }

  State& state_;
  std::map<const void*, Recount> recounts_;
  std::set<const void*> classes_;
  std::set<const void*> sizes_;
  std::set<const void*> shapes_;
  std::set<const void*> rule_parts_;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> audit(State& state, const Backlog& backlog, const NodeFinder& finder,
                               const Vocabulary& vocabulary) {
  return Auditor(state).run(backlog, finder, vocabulary);
}

}  // namespace alicorn::engine
