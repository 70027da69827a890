#include "churn.h"

#include <chrono>
#include <memory>
#include <queue>
#include <stdexcept>
#include <utility>
#include <variant>

namespace alicorn::bench {
namespace {

constexpr std::size_t kPageSize = 500;
// In a full cluster, a step that binds fewer pods has run out of room, so the difference ends. That keeps the cluster
// full and the engine busy.
constexpr std::size_t kBindsPerStep = 192;

Instant now() { return std::chrono::system_clock::now(); }

PodSpec next_version_of(const PodSpec& pod) { return Job::of(pod).pod(Job::index_of(pod), pod.created); }

PodSpec on_node(PodSpec pod, std::string node) {
  pod.node_name = std::move(node);
  pod.bound_at = now();
  return pod;
}

}  // namespace

Amount Churn::cores_per_node() const {
  Amount cores = 0;
  for (std::uint64_t number = 0, pods = 0; pods < size_.running; ++number) {
    const Job job(number);
    pods += job.pods();
    cores += job.pods() * job.cores_per_pod();
  }
  return cores * (size_.has_spare_room ? 2 : 1) / static_cast<Amount>(size_.nodes) + 1;
}

void Churn::list(const std::function<void(std::vector<Fact>)>& post) {
  std::vector<Fact> page = {ConfigurationChanged{team_queues()}};
  const auto post_if_full = [&] {
    if (page.size() >= kPageSize) post(std::exchange(page, {}));
  };
  for (std::size_t team = 0; team < kTeams; ++team) {
    page.emplace_back(
        NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = team_namespace(team)})});
  }
  const Amount cores = cores_per_node();
  std::priority_queue<std::pair<Amount, std::size_t>> emptiest;
  for (std::size_t node = 0; node < size_.nodes; ++node, post_if_full()) {
    page.emplace_back(NodeSeen{std::make_shared<const NodeSpec>(make_node(node, cores))});
    emptiest.emplace(cores, node);
  }
  for (; counts_.running < size_.running; post_if_full()) {
    const Job job = next_job(page);
    for (int index = 0; index < job.pods(); ++index) {
      const auto [free, node] = emptiest.top();
      emptiest.pop();
      emptiest.emplace(free - job.cores_per_pod(), node);
      see(on_node(job.pod(index, now()), node_name(node)), page);
    }
    counts_.running += job.pods();
    started_.push_back(job.number());
  }
  for (; counts_.waiting < size_.waiting; post_if_full()) submit_job(page);
  post(std::move(page));
}

std::vector<Fact> Churn::start() {
  const std::scoped_lock lock(mutex_);
  has_started_ = true;
  std::vector<Fact> facts;
  facts.reserve(kSources.size());
  for (const Source source : kSources) facts.emplace_back(Synced{source});
  return facts;
}

std::vector<Fact> Churn::answer(const Effects& effects) {
  const std::scoped_lock lock(mutex_);
  std::vector<Fact> facts;
  if (!has_started_) return facts;
  const Counts before = counts_;
  for (const Effect& effect : effects) {
    if (const auto* write = std::get_if<Bind>(&effect)) {
      bind(*write, facts);
    } else if (const auto* condition = std::get_if<SetWaitingCondition>(&effect)) {
      facts.emplace_back(WriteEnded{condition->id});
      PodSpec pod = next_version_of(*condition->pod);
      pod.waiting = condition->condition;
      see(std::move(pod), facts);
    } else if (!is_event(effect)) {
      throw std::runtime_error("The scheduler has made a write that this workload gives no cause for.");
    }
  }
  if (!first_bind_ && counts_.binds != 0) first_bind_ = now();
  const std::chrono::duration<double> elapsed = first_bind_ ? now() - *first_bind_ : Duration();
  const double ends_due = size_.ends_per_second * elapsed.count();
  const auto must_end_job = [&] {
    if (size_.has_spare_room) return counts_.running > size_.running;
    const bool leaves_engine_idle = (counts_.binds - before.binds) + (counts_.ends - before.ends) < kBindsPerStep;
    return leaves_engine_idle || static_cast<double>(counts_.ends) < ends_due;
  };
  while (!started_.empty() && must_end_job()) end_oldest_job(facts);
  while (counts_.waiting < size_.waiting) submit_job(facts);
  return facts;
}

Churn::Counts Churn::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

// A job's pods are bound in the order of their creation, so the last one waits for as long as any does.
std::string Churn::waiting_pod() {
  const std::scoped_lock lock(mutex_);
  const Job job(std::next(unbound_.begin(), static_cast<int>(random_() % unbound_.size()))->first);
  return job.namespace_name() + "/" + job.pod_name(job.pods() - 1);
}

// As from the decoder, each version of a pod is made anew, and shares what it can.
void Churn::see(PodSpec pod, std::vector<Fact>& facts) {
  pod.resource_version = std::to_string(++revision_);
  facts.emplace_back(PodSeen{sharing_.share(std::move(pod))});
}

Job Churn::next_job(std::vector<Fact>& facts) {
  const Job job(jobs_made_++);
  if (job.is_gang()) facts.emplace_back(PodGroupSeen{std::make_shared<const PodGroupSpec>(job.pod_group())});
  return job;
}

void Churn::submit_job(std::vector<Fact>& facts) {
  const Job job = next_job(facts);
  for (int index = 0; index < job.pods(); ++index) see(job.pod(index, now()), facts);
  unbound_[job.number()] = job.pods();
  counts_.waiting += job.pods();
  if (job.is_gang()) counts_.waiting_in_gangs += job.pods();
}

void Churn::bind(const Bind& bind, std::vector<Fact>& facts) {
  facts.emplace_back(WriteEnded{bind.id});
  see(on_node(next_version_of(*bind.pod), bind.node), facts);
  const Job job = Job::of(*bind.pod);
  ++counts_.binds;
  ++counts_.running;
  --counts_.waiting;
  if (job.is_gang()) --counts_.waiting_in_gangs;
  if (--unbound_.at(job.number()) != 0) return;
  unbound_.erase(job.number());
  started_.push_back(job.number());
}

void Churn::end_oldest_job(std::vector<Fact>& facts) {
  const Job job(started_.front());
  started_.pop_front();
  for (int index = 0; index < job.pods(); ++index)
    facts.emplace_back(PodGone{job.pod_uid(index), {.outcome = Outcome::Succeeded}});
  if (job.is_gang()) facts.emplace_back(PodGroupGone{job.pod_group().key});
  counts_.running -= job.pods();
  counts_.ends += job.pods();
}

}  // namespace alicorn::bench
