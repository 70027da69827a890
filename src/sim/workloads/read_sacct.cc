#include "sim/workloads/read_sacct.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "config/spelling.h"
#include "model/pod.h"
#include "sim/workloads/csv_table.h"
#include "sim/workloads/slurm_values.h"

namespace alicorn::sim {
namespace {

constexpr std::int64_t kMostLimitMinutes = std::chrono::floor<std::chrono::minutes>(kLongestTime).count();

bool is_no_value(std::string_view cell) {
  const std::string word = lower_case(cell);
  return word.empty() || word == "unknown" || word == "none" || word == "unlimited" || word == "partition_limit" ||
         word == "invalid";
}

// One node's part of the job.
ResourceMap pod_size_of(const Tres& job) {
  constexpr double kLargestAmount = 1e18;
  ResourceMap size;
  const auto set = [&](const char* resource, double amount) {
    if (amount > 0) size[resource] = static_cast<Amount>(std::min(amount, kLargestAmount));
  };
  set(kVcore, std::floor(job.cpus * 1000 / job.nodes));
  set(kMemory, std::floor(job.memory_bytes / job.nodes));
  set(kGpuResource, std::ceil(job.gpus / job.nodes));
  return size;
}

class SacctRows {
 public:
  SacctRows(CsvTable& table, Problems& problems) : table_(table), problems_(problems) {}

  SacctLog read() {
    if (problems_.count() == 0) require_columns();
    table_.for_each_row(kMostPods, [this] { read_row(); });
    std::vector<Submission>& submissions = log_.jobs.submissions;
    if (submissions.empty() && problems_.count() == 0) {
      problems_.add(0, "No job in the file has run.", "Give sacct --allusers, and an earlier --starttime.");
    }
    std::ranges::stable_sort(submissions, {}, &Submission::at);
    const Duration first = submissions.empty() ? Duration() : submissions.front().at;
    for (Submission& submission : submissions) submission.at -= first;
    log_.unread_columns = table_.unread_titles();
    return std::move(log_);
  }

 private:
  using Column = CsvTable::Column;

  void require_columns() {
    const auto require = [&](bool is_there, std::string_view titles) {
      if (is_there) return;
      problems_.add(table_.header_number(), fmt::format("The header lacks {}.", titles),
                    "Give sacct --format=JobID,User,Account,Submit,Start,Elapsed,Timelimit,AllocTRES.");
    };
    require(submit_.has_value(), "Submit");
    require(elapsed_ || elapsed_raw_ || (start_ && end_), "Elapsed, or Start and End");
    require(allocated_ || requested_ || cpus_, "AllocTRES, ReqTRES or AllocCPUS");
  }

  void read_row() {
    table_.require(id_);
    const std::string_view id = table_.text(id_);
    // A step is a part of its job. The header comes again where several outputs are joined.
    if (id.empty() || id.contains('.') || lower_case(id).starts_with("jobid")) return;
    const std::size_t problems_before = problems_.count();
    const std::optional<Instant> start = time(start_);
    const Duration run = start_ && !start ? Duration() : read_run_time(start);
    if (run <= Duration::zero()) {
      ++log_.left_out;
      return;
    }
    const std::optional<Instant> submit = time(submit_);
    if (is_no_value(table_.text(submit_))) table_.refuse(submit_, "when the job was submitted");
    const Instant at = time(eligible_).value_or(submit.value_or(Instant()));
    const Duration limit = read_limit();
    const Tres size = read_size();
    if (problems_.count() > problems_before) return;
    const Duration runs_for = limit > Duration::zero() ? std::min(run, limit) : run;
    std::vector<Submission>& submissions = log_.jobs.submissions;
    const auto [place, is_new] =
        places_.try_emplace(fmt::format("{}|{}|{}", id, table_.text(submit_), table_.text(start_)), submissions.size());
    if (!is_new) {
      Duration& longest = submissions[place->second].worker_runs_for;
      longest = std::max(longest, runs_for);
      return;
    }

    // An ID comes again for a job that was requeued, and once Slurm's counter has wrapped.
    const int runs = ++runs_by_id_[std::string(id)];
    if (id.contains('+')) ++log_.components;
    submissions.push_back({.id = runs == 1 ? std::string(id) : fmt::format("{}.{}", id, runs),
                           .at = at.time_since_epoch(),
                           .worker_runs_for = runs_for,
                           .limit = limit,
                           .job_template = template_of(pod_size_of(size)),
                           .workers = static_cast<int>(size.nodes)});
    count_pods(submissions.back().workers);
  }

  void count_pods(int pods) {
    if (std::exchange(pods_, pods_ + pods) > kMostPods || pods_ <= kMostPods) return;
    table_.report(fmt::format("This makes more than {} pods.", kMostPods), "Use a shorter period.");
  }

  std::optional<Instant> time(Column column) {
    if (is_no_value(table_.text(column))) return std::nullopt;
    if (const auto parsed = parse_slurm_time(table_.text(column))) return parsed;
    return table_.refuse(column, "a time such as 2026-03-01T09:30:00, as sacct does without SLURM_TIME_FORMAT");
  }

  std::optional<Duration> duration(Column column) {
    if (is_no_value(table_.text(column))) return std::nullopt;
    if (const auto parsed = parse_slurm_duration(table_.text(column))) return parsed;
    return table_.refuse(column, "a duration such as 02:30:00 or 1-12:00:00");
  }

  // Start and End are local times, so their difference is wrong across a change of the clocks.
  Duration read_run_time(std::optional<Instant> start) {
    if (const auto seconds = table_.seconds(elapsed_raw_)) return *seconds;
    if (const auto elapsed = duration(elapsed_)) return *elapsed;
    const std::optional<Instant> end = time(end_);
    return start && end ? *end - *start : Duration();
  }

  Duration read_limit() {
    if (const auto limit = duration(limit_)) return *limit;
    if (is_no_value(table_.text(limit_raw_))) return {};
    return std::chrono::minutes(table_.integer(limit_raw_, 0, kMostLimitMinutes).value_or(0));
  }

  double count(Column column) {
    if (table_.text(column).empty()) return 0;
    const std::optional<double> amount = parse_slurm_amount(table_.text(column));
    if (!amount) table_.refuse(column, "a count");
    return amount.value_or(0);
  }

  Tres read_size() {
    const Column listed = table_.text(allocated_).empty() ? requested_ : allocated_;
    const std::optional<Tres> parsed = parse_tres(table_.text(listed));
    if (!parsed) {
      table_.refuse(listed, "a list such as cpu=8,gres/gpu=2,mem=64G,node=1");
      return {};
    }
    Tres size = *parsed;
    if (size.cpus == 0) size.cpus = count(cpus_);
    size.nodes = std::max(std::round(size.nodes == 0 ? count(nodes_) : size.nodes), 1.0);
    if (size.cpus == 0) table_.report("The job has run, but has no CPUs.", "Fill in its AllocTRES, or remove the row.");
    if (size.nodes > kMostWorkers) {
      table_.report(fmt::format("The job has more than {} nodes.", kMostWorkers), "Remove the row.");
    }
    return size;
  }

  std::uint32_t template_of(ResourceMap size) {
    const std::string_view user = table_.text(user_).empty() ? kAnonymousUser : table_.text(user_);
    const std::string_view account = table_.text(account_).empty() ? "default" : table_.text(account_);
    const auto [known, is_new] =
        templates_.try_emplace({std::string(user), std::string(account), size}, templates_.size());
    if (is_new) {
      log_.jobs.templates.push_back({.namespace_name = "default",
                                     .queue = "root." + absl::StrReplaceAll(std::string(account), {{".", "_dot_"}}),
                                     .user = {.name = std::string(user)},
                                     .worker = {.requests = std::move(size)},
                                     .pod_group = PodGroupPolicy()});
    }
    return known->second;
  }

  CsvTable& table_;
  Problems& problems_;
  Column id_ = table_.column({"jobid", "job_id", "jobidraw"});
  Column user_ = table_.column({"user"});
  Column account_ = table_.column({"account"});
  Column submit_ = table_.column({"submit"});
  Column eligible_ = table_.column({"eligible"});
  Column start_ = table_.column({"start"});
  Column end_ = table_.column({"end"});
  Column elapsed_ = table_.column({"elapsed"});
  Column elapsed_raw_ = table_.column({"elapsedraw"});
  Column limit_ = table_.column({"timelimit", "time_limit"});
  Column limit_raw_ = table_.column({"timelimitraw"});
  Column allocated_ = table_.column({"alloctres", "alloc_tres"});
  Column requested_ = table_.column({"reqtres", "req_tres"});
  Column cpus_ = table_.column({"alloccpus", "ncpus", "reqcpus"});
  Column nodes_ = table_.column({"allocnodes", "nnodes", "reqnodes"});
  absl::flat_hash_map<std::string, int> runs_by_id_;
  // By ID and the text of Submit and Start. A job is in the output for every period that it overlaps.
  absl::flat_hash_map<std::string, std::size_t> places_;
  absl::flat_hash_map<std::tuple<std::string, std::string, ResourceMap>, std::uint32_t> templates_;
  std::int64_t pods_ = 0;
  SacctLog log_;
};

}  // namespace

Read<SacctLog> read_sacct(std::string_view text) {
  Problems problems;
  CsvTable table(text, {"jobid", "job_id", "jobidraw"}, problems, {.separator = '|', .quote = 0});
  SacctLog log = SacctRows(table, problems).read();
  if (problems.count() > 0) return std::unexpected(problems.in_line_order());
  return log;
}

}  // namespace alicorn::sim
