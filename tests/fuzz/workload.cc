#include "sim/workloads/workload.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/check.h"
#include "config/yaml_tree.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "sim/workloads/read_trace.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::fuzz {
namespace {

// A few bytes may rightly ask for millions of jobs, and drawing them would take all the fuzzer's time.
bool asks_for_many(std::string_view text) {
  Problems ignored;
  const auto document = read_yaml(text, ignored);
  return document && std::ranges::any_of(document->nodes, [](const YamlNode& node) {
           const YamlEntry* entry = node.find("count");
           std::int64_t count = 0;
           return entry != nullptr && absl::SimpleAtoi(std::string(entry->value->text()), &count) && count > 1000 &&
                  count <= sim::kMostPods;
         });
}

bool is_workload_time(Duration time) { return time >= Duration() && time <= sim::kLongestTime; }

bool is_request(const ResourceMap& requests) { return none_below(1, requests) && !requests.contains(kPods); }

void check_nodes(const std::vector<NodeSpec>& nodes) {
  check(!nodes.empty(), "a workload has nodes");
  std::set<std::string_view> names;
  for (const NodeSpec& node : nodes) {
    check(is_message(node.name) && names.insert(node.name).second, "a node has a name of its own");
    check(none_below(0, node.capacity) && node.capacity.contains(kPods), "a node has a capacity");
  }
}

void check_jobs(const sim::Jobs& jobs) {
  for (const sim::Job& job : jobs.templates) {
    check(is_message(job.namespace_name) && is_message(job.user.name), "a job has a namespace and a user");
    check(is_request(job.worker.requests) && (!job.driver || is_request(job.driver->requests)),
          "a pod asks for positive amounts");
    check(!job.gang || job.gang->timeout > Duration(), "a gang has time to form");
  }
  check(!jobs.submissions.empty(), "a workload has jobs");
  check(std::ranges::is_sorted(jobs.submissions, {}, &sim::Submission::at), "jobs come in order of time");
  std::set<std::string_view> ids;
  for (const sim::Submission& job : jobs.submissions) {
    check(is_message(job.id) && ids.insert(job.id).second, "a job has an id of its own");
    check(job.job_template < jobs.templates.size() && job.workers > 0, "a job has a template and workers");
    check(is_workload_time(job.at) && is_workload_time(job.worker_runs_for), "a job's times are within the limit");
  }
}

template <typename Value>
bool is_accepted(const sim::Read<Value>& read) {
  check(read || (!read.error().empty() && std::ranges::all_of(read.error(), has_cause_and_fix)),
        "a refusal has a cause and a fix");
  return read.has_value();
}

}  // namespace

bool feed_workload(std::string_view input) {
  if (asks_for_many(input)) return false;
  const auto workload = sim::read_workload(input);
  if (!is_accepted(workload)) return false;
  check_nodes(workload->nodes);
  check_jobs(workload->jobs);
  return true;
}

bool feed_workload_csv(std::string_view input) {
  const auto nodes = sim::read_nodes_csv(input);
  if (is_accepted(nodes)) check_nodes(nodes->nodes);
  const auto pods = sim::read_pods_csv(input);
  if (is_accepted(pods)) check_jobs(pods->jobs);
  return nodes || pods;
}

}  // namespace alicorn::fuzz
