#include "harness/remedies/remedy_follower.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "harness/laws/naive_rules.h"
#include "harness/laws/violation.h"
#include "harness/remedies/raised_limits.h"
#include "harness/remedies/remedy_text.h"
#include "harness/test_server.h"

namespace alicorn::test {
namespace {

constexpr Amount kAmple = Amount{1} << 50U;

bool is_limited(const PodExplanation& pod) {
  const bool is_cluster = pod.limit && pod.limit->kind == "queue" && pod.limit->queue == kRootQueue;
  return pod.limit && (!is_cluster || pod.limit->resource == "applications");
}

bool lacks_nodes(const PodExplanation& pod) { return pod.cause == Cause::Nodes || pod.cause == Cause::GangOrder; }

// All that makes two explanations name the same cause.
auto cause_in(const PodExplanation& pod) {
  const LimitInTheWay limit = pod.limit.value_or(LimitInTheWay());
  const auto miss = pod.nodes.value_or(NodesInTheWay()).nearest_miss.value_or(NodesInTheWay::NearestMiss());
  const auto says_too_large = [](const std::string& remedy) { return remedy.contains("even when empty"); };
  return std::tuple(pod.cause, limit.kind, limit.name, limit.queue, limit.resource, limit.asked > limit.limit,
                    miss.node, miss.reason, std::ranges::any_of(pod.remedies, says_too_large));
}

// Whether any node that passes its filter and has room will do.
bool needs_only_room(const PodSpec& pod) {
  return *pod.peer_rules == PeerRulesSpec() && *pod.volumes == VolumeNeeds() && pod.devices->claims.empty() &&
         *pod.membership->topology == TopologyRequest() && pod.unsupported->empty();
}

bool has_anti_affinity(const ClusterView& view) {
  return std::ranges::any_of(view.pods, [](const PodRow& row) { return !row.spec->peer_rules->anti_affinity.empty(); });
}

bool fits(const ResourceMap& size, const ResourceMap& room) {
  return std::ranges::all_of(size,
                             [&](const auto& e) { return room.contains(e.first) && room.at(e.first) >= e.second; });
}

bool is_in_gang(const PodSpec& pod) {
  return pod.membership->pod_group || !pod.membership->task_group.empty() || pod.membership->gang;
}

}  // namespace

RemedyFollower::RemedyFollower(Stage stage, const std::string& pod_name)
    : stage_(std::move(stage)), view_(stage_.engine.view(ViewScope::Full)) {
  const auto found = stage_.cluster.pods().find(pod_name);
  if (found == stage_.cluster.pods().end()) throw NoSuchSubject("such pod as " + pod_name);
  pod_ = found->second;
  before_ = explain(*pod_).value_or(PodExplanation());
  job_ = {pod_};
  const auto application = std::ranges::find(view_.applications, before_.application, &ApplicationRow::id);
  if (application == view_.applications.end()) return;
  if (pod_->membership->shares_generated_id && !application->gang && !application->pod_group) return;
  // A gang's other pods are offered room only after it has started, and by then the jobs behind it have had their turn.
  const auto is_in_unit = [&](RowIndex row) {
    return !view_.pods[row].node && (view_.pods[row].in_minimum || view_.pods[row].spec->membership->placeholder);
  };
  const bool starts_as_gang = std::ranges::any_of(application->pods, is_in_unit);
  job_.clear();
  for (const RowIndex row : application->pods) {
    if (starts_as_gang ? is_in_unit(row) : !view_.pods[row].node) job_.push_back(view_.pods[row].spec);
  }
}

// A member that waits for its placeholders has their cause.
std::optional<PodExplanation> RemedyFollower::explain(const PodSpec& pod) const {
  std::optional<PodExplanation> answer = stage_.engine.explain_pod(pod.namespace_name, pod.name);
  return answer && !answer->placeholders.empty() ? answer->placeholders.front() : answer;
}

std::map<std::string, std::string> RemedyFollower::remedies() const {
  std::map<std::string, std::string> by_kind;
  for (const std::string& text : before_.remedies) {
    if (const std::optional<Remedy> remedy = read(text)) by_kind.emplace(remedy->kind, text);
  }
  return by_kind;
}

void RemedyFollower::follow(const std::string& kind) {
  const std::map<std::string, std::string> texts = remedies();
  if (!texts.contains(kind)) throw NoSuchSubject("such remedy as " + kind);
  read(texts.at(kind))->action(*this);
}

std::optional<RemedyFollower::Remedy> RemedyFollower::read(const std::string& text) const {
  const bool raises = text.starts_with("Raise ") && !text.starts_with("Raise maxSkew");
  if (raises && !std::ranges::all_of(read_raises(text), can_apply)) return std::nullopt;
  if (text.ends_with("so that it may preempt.")) {
    if (text.contains("priority") && is_in_gang(*pod_)) return std::nullopt;
    return Remedy{"preempt", [text](RemedyFollower& self) { self.let_preempt(text); }};
  }
  if (raises) return Remedy{"raise", [text](RemedyFollower& self) { self.raise_limits(text); }};

  if (const auto amount =
          part_of(text, R"(Wait for (?:pods there to free at least )?(\d[^,]*?)(?: there to end)?\.$)")) {
    if (!running_under_limit()) return std::nullopt;
    return Remedy{"wait", [amount](RemedyFollower& self) { self.wait_for(read_amounts(*amount)); }};
  }
  if (const auto room = part_of(text, "Add (?:a node|nodes) that suits? (?:the pod|it), with (.*) free")) {
    const std::int64_t pods = std::stol(part_of(text, R"(.* for (\d+) pods of its job)").value_or("1"));
    return node_with(read_amounts(*room)).transform([&](const NodeSpec& node) {
      return Remedy{"add", [node, pods](RemedyFollower& self) { self.add_node(node, pods); }};
    });
  }
  if (text.starts_with("Remove the property alicorn.paused")) {
    return Remedy{"unpause", [](RemedyFollower& self) {
                    self.stage_.draft.unpause(self.before_.queue);
                    self.stage_.cluster.configure(self.stage_.draft.yaml());
                    self.stage_.settle();
                    self.expect_other_cause();
                  }};
  }
  if (const auto name = part_of(text, R"(Uncordon the node (\S+)\.$)")) {
    return Remedy{"uncordon", [name](RemedyFollower& self) {
                    NodeSpec node = *self.stage_.cluster.nodes().at(*name);
                    node.cordoned = false;
                    self.stage_.cluster.put(std::move(node));
                    self.stage_.settle();
                    self.expect_other_cause();
                  }};
  }
  return is_in_gang(*pod_) ? std::nullopt : read_change_of_pod(text);
}

std::optional<RemedyFollower::Remedy> RemedyFollower::read_change_of_pod(const std::string& text) const {
  const auto remedy = [](const char* kind, const std::function<void(PodSpec&)>& change) {
    return Remedy{kind, [change](RemedyFollower& self) { self.change_pod(change); }};
  };
  if (const auto most = part_of(text, "Ask for at most (.*?)(?:, which|: the)");
      most && pod_->devices->claims.empty()) {
    return remedy("shrink", [most](PodSpec& pod) {
      for (const auto& [resource, amount] : read_amounts(*most)) {
        pod.requests.edit()[resource] = amount;
        if (amount == 0) pod.requests.edit().erase(resource);
      }
      pod.devices = PodDevices();
    });
  }
  if (const auto name = part_of(text, R"(Give the pod a toleration for the taints of the node (\S+)\.$)")) {
    return remedy("tolerate", [node = stage_.cluster.nodes().at(*name)](PodSpec& pod) {
      for (const Taint& taint : node->taints) pod.node_filter.edit().tolerations.push_back({.key = taint.key});
    });
  }
  if (const auto limit = part_of(text, R"(Limit its run time to (\S+))")) {
    const std::string word = (text.contains("activeDeadlineSeconds") ? "deadline=" : "limit=") + *limit;
    return Remedy{"limit", [word](RemedyFollower& self) { self.limit_run_time(word); }};
  }
  return std::nullopt;
}

// A copy of a node that suits the whole job, with just that much of what the remedy names.
std::optional<NodeSpec> RemedyFollower::node_with(const ResourceMap& room) const {
  if (has_anti_affinity(view_) || !before_.nodes || !before_.nodes->nearest_miss) return std::nullopt;
  // A hold for a host port keeps a whole node, and the ample resources of the copy would change an order by size.
  const auto holds_port = [](const PodRow& row) { return !row.node && !row.spec->peer_rules->host_ports.empty(); };
  const auto is_by_size = [](const QueueRow& queue) { return queue.properties.smallest_first; };
  if (std::ranges::any_of(view_.pods, holds_port) || std::ranges::any_of(view_.queues, is_by_size)) return std::nullopt;
  NodeSpec node = *stage_.cluster.nodes().at(before_.nodes->nearest_miss->node);
  const NodeSpec example = node;
  node.name += "-new" + std::to_string(stage_.cluster.nodes().size());
  for (auto& [resource, amount] : node.capacity) amount = amount != 0 ? kAmple : 0;
  for (const auto& [resource, amount] : room) node.capacity[resource] = amount;
  const auto suits = [&](const PodSpecPtr& pod) {
    return needs_only_room(*pod) && naively_passes_filter(*pod, node) && fits(*pod->requests, node.capacity);
  };
  const auto tells_them_apart = [&](const PodRow& row) {
    return !row.node && row.spec->node_filter->required_node.empty() &&
           naively_passes_filter(*row.spec, node) != naively_passes_filter(*row.spec, example);
  };
  const bool is_like_example = std::ranges::none_of(view_.pods, tells_them_apart);
  return is_like_example && std::ranges::all_of(job_, suits) ? std::optional(node) : std::nullopt;
}

std::optional<std::vector<const ApplicationRow*>> RemedyFollower::running_under_limit() const {
  if (!before_.limit) return std::nullopt;
  const LimitInTheWay& limit = *before_.limit;
  std::vector<const ApplicationRow*> running;
  for (const ApplicationRow& row : view_.applications) {
    const bool is_charged =
        limit.kind == "queue" || limit.name == (limit.kind == "user" ? row.user.name : row.charged_group);
    if (!is_charged || !(row.queue + ".").starts_with(limit.queue + ".")) continue;
    if (row.id == before_.application && !pod_->membership->shares_generated_id) continue;
    if (!row.pending.empty() || row.pod_group || row.gang) return std::nullopt;
    if (!row.used.empty()) running.push_back(&row);
  }
  return running;
}

void RemedyFollower::raise_limits(const std::string& text) {
  const std::vector<Raise> raises = read_raises(text);
  const LimitInTheWay& limit = before_.limit.value();
  const auto clears_limit = [&](const Raise& raise) {
    const Amount* amount = find_value(raise.amounts, limit.resource);
    const auto slots = static_cast<Amount>(limit.resource == "applications" ? raise.applications : 0);
    return raise.queue == limit.queue && (raise.kind.empty() ? "queue" : raise.kind) == limit.kind &&
           (amount != nullptr ? *amount : slots) > limit.limit;
  };
  require(std::ranges::any_of(raises, clears_limit), "a remedy leaves out the limit in the way", text);
  apply(raises, view_, stage_.draft, stage_.cluster);
  stage_.settle();
  require(!still_waits(is_limited) || !has_room_on_nodes(), "a raised limit is too low", text);
}

bool RemedyFollower::has_room_on_nodes() const {
  const ClusterView view = stage_.engine.view(ViewScope::Full);
  ResourceMap all;
  for (const PodSpecPtr& pod : job_) {
    for (const auto& [resource, amount] : *pod->requests) all[resource] += amount;
  }
  const auto takes_all = [&](const NodeRow& node) {
    const auto suits = [&](const PodSpecPtr& pod) {
      return needs_only_room(*pod) && naively_passes_filter(*pod, *node.spec);
    };
    return node.nominees.empty() && node.foreign_nominees.empty() && fits(all, node.free) &&
           std::ranges::all_of(job_, suits);
  };
  return !has_anti_affinity(view) && std::ranges::any_of(view.nodes, takes_all);
}

void RemedyFollower::let_preempt(const std::string& text) {
  if (text.starts_with("Raise ")) apply(read_raises(text), view_, stage_.draft, stage_.cluster);
  if (const auto priority = part_of(text, R"(.* a priority of at least (-?\d+))")) {
    PodSpec pod = *pod_;
    pod.uid.clear();
    pod.priority = std::stoi(*priority);
    stage_.cluster.put(std::move(pod));
    pod_ = stage_.cluster.pods().at(pod_->name);
  }
  stage_.rest();
  if (started() != 0) return;
  job_ = {pod_};
  const bool is_alone = std::ranges::all_of(view_.pods, [&](const PodRow& row) {
    return row.node || row.spec->uid == pod_->uid || row.spec->name == pod_->name;
  });
  if (!is_alone && text.contains("priority")) return;  // The pod was created again, and others may have overtaken it.
  const auto is_same = [&](const PodExplanation& now) {
    return now.cause == before_.cause && (is_alone || now.preemption->status == before_.preemption->status);
  };
  require(!still_waits(is_same), "a pod that was told how to preempt does not", text);
}

void RemedyFollower::wait_for(const ResourceMap& freed) {
  Amount left = freed.begin()->second;
  const bool counts_applications = before_.limit->resource == "applications";
  const std::vector<const ApplicationRow*> running = running_under_limit().value();
  for (const ApplicationRow* application : running) {
    if (left <= 0) break;
    for (const RowIndex row : application->pods) {
      const PodSpec& pod = *view_.pods[row].spec;
      if (!counts_applications && (left <= 0 || !pod.requests->contains(before_.limit->resource))) continue;
      if (!counts_applications) left -= pod.requests->at(before_.limit->resource);
      stage_.cluster.remove_pod(pod.name);
    }
    if (counts_applications) --left;
  }
  counts_applications ? stage_.rest() : stage_.settle();
  if (left <= 0) expect_other_cause();
}

void RemedyFollower::add_node(NodeSpec node, std::int64_t pods) {
  stage_.cluster.put(std::move(node));
  stage_.settle();
  // Victims free quota, which lets in pods that nobody could count on.
  const auto is_victim = [&](const PodRow& row) { return stage_.cluster.is_marked(*row.spec); };
  if (std::ranges::any_of(view_.pods, is_victim)) return;
  const ResourceMap& lacked = before_.nodes->nearest_miss->lacking;
  const auto lacks_the_same = [&](const PodExplanation& now) {
    const auto miss = now.nodes.value_or(NodesInTheWay()).nearest_miss.value_or(NodesInTheWay::NearestMiss());
    const auto was_lacking = [&](const auto& entry) { return lacked.contains(entry.first); };
    return lacks_nodes(now) &&
           (miss.lacking.empty() || lacked.empty() || std::ranges::any_of(miss.lacking, was_lacking));
  };
  require(started() >= pods || !still_waits(lacks_the_same), "the added node is too small", pod_->name);
}

void RemedyFollower::change_pod(const std::function<void(PodSpec&)>& change) {
  PodSpec pod = *pod_;
  change(pod);
  stage_.cluster.put(std::move(pod));
  stage_.settle();
  job_ = {stage_.cluster.pods().contains(pod_->name) ? stage_.cluster.pods().at(pod_->name) : pod_};
  expect_other_cause();
}

// Other short jobs may get the held room first, so it is enough that the job borrows or that such a loan is no longer
// offered.
void RemedyFollower::limit_run_time(const std::string& word) {
  for (const PodSpecPtr& member : job_) {
    PodSpec pod = *member;
    edit(pod, {word});
    stage_.cluster.put(std::move(pod));
  }
  stage_.settle();
  const auto offers_loan = [](const PodExplanation& now) {
    return std::ranges::any_of(now.remedies,
                               [](const std::string& text) { return text.starts_with("Limit its run time"); });
  };
  require(started() != 0 || !still_waits(offers_loan), "a job with the advised limit does not borrow", pod_->name);
}

std::int64_t RemedyFollower::started() const {
  return std::ranges::count_if(job_,
                               [&](const PodSpecPtr& pod) { return stage_.cluster.bound_in_time.contains(pod->uid); });
}

bool RemedyFollower::still_waits(const std::function<bool(const PodExplanation&)>& is_same) const {
  return std::ranges::any_of(job_, [&](const PodSpecPtr& pod) {
    const std::optional<PodExplanation> now =
        stage_.cluster.bound_in_time.contains(pod->uid) ? std::nullopt : explain(*pod);
    return now && is_same(*now);
  });
}

void RemedyFollower::expect_other_cause() const {
  const auto is_same = [&](const PodExplanation& now) { return cause_in(now) == cause_in(before_); };
  require(!still_waits(is_same) || (before_.limit && !has_room_on_nodes()), "a remedy changes nothing", pod_->name);
}

}  // namespace alicorn::test
