#include "sim/workloads/read_swf.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "config/spelling.h"
#include "model/pod.h"

namespace alicorn::sim {
namespace {

constexpr std::size_t kSwfColumns = 18;
constexpr std::int64_t kLongestSeconds = std::chrono::floor<std::chrono::seconds>(kLongestTime).count();
constexpr std::int64_t kLargestSwfId = 1'000'000'000'000'000;
constexpr Amount kOneCore = 1000;

// The columns of a line that a replay needs. Each is -1 if it is unknown.
struct SwfLine {
  std::int64_t job = 0;
  std::int64_t submit = 0;
  std::int64_t run = 0;
  std::int64_t processors_given = 0;
  std::int64_t processors_asked = 0;
  std::int64_t time_asked = 0;
  std::int64_t status = 0;
  std::int64_t user = 0;
  std::int64_t group = 0;

  std::int64_t processors() const { return processors_asked > 0 ? processors_asked : processors_given; }
  // A job that was preempted may have a line for each part of its run.
  bool is_part() const { return status >= 2 && status <= 4; }
};

class SwfReader {
 public:
  Read<SwfLog> read(std::string_view text) {
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (text.contains('\0')) {
      problems_.add(0, "The file is not plain text: it may be in UTF-16, or an archive.", "Save it as UTF-8.");
    } else {
      read_lines({text.data(), text.size()}, text.contains('\n') ? '\n' : '\r');
    }
    if (problems_.count() == 0) finish();
    if (problems_.count() > 0) return std::unexpected(problems_.in_line_order());
    return std::move(log_);
  }

 private:
  struct SeenJob {
    SwfLine first;
    int line = 0;
  };

  void read_lines(absl::string_view text, char line_end) {
    for (const absl::string_view untrimmed : absl::StrSplit(text, line_end)) {
      ++line_;
      const absl::string_view line = absl::StripAsciiWhitespace(untrimmed);
      if (line.empty()) continue;
      if (line.front() == ';') {
        read_header(line.substr(1));
      } else {
        read_job(line);
      }
      if (problems_.count() >= kMostFaultsShown || pods_ > kMostPods) return;
    }
  }

  void read_header(absl::string_view header) {
    const std::pair<std::string, std::string> field = absl::StrSplit(header, absl::MaxSplits(':', 1));
    if (lower_case(trimmed(field.first)) != "maxprocs") return;
    // The sizes of partitions may follow, in brackets.
    const std::string count(trimmed(field.second.substr(0, field.second.find('('))));
    if (!absl::SimpleAtoi(count, &nodes_) || nodes_ < 1 || nodes_ > kMostNodes) {
      problems_.add(line_, fmt::format("MaxProcs cannot be {}.", in_quotes(count)),
                    fmt::format("Write a whole number from 1 to {}.", kMostNodes));
    }
  }

  void read_job(absl::string_view line) {
    cells_.clear();
    for (const absl::string_view cell : absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
      cells_.push_back(cell);
      if (cells_.size() > kSwfColumns) break;
    }
    if (cells_.size() != kSwfColumns) {
      problems_.add(line_,
                    fmt::format("The line has {} columns than the {} of a job.",
                                cells_.size() < kSwfColumns ? "fewer" : "more", kSwfColumns),
                    "Separate them with spaces, write -1 for what is unknown, and start a comment with a semicolon.");
      return;
    }
    const std::size_t problems_before = problems_.count();
    const SwfLine job = {.job = number(1, "job number", 0, kLargestSwfId),
                         .submit = number(2, "submit time", 0, kLongestSeconds),
                         .run = number(4, "run time", -1, kLongestSeconds),
                         .processors_given = number(5, "processors given", -1, kMostWorkers),
                         .processors_asked = number(8, "processors asked for", -1, kMostWorkers),
                         .time_asked = number(9, "time asked for", -1, kLongestSeconds),
                         .status = number(11, "status", -1, kLargestSwfId),
                         .user = number(12, "user", -1, kLargestSwfId),
                         .group = number(13, "group", -1, kLargestSwfId)};
    if (problems_.count() == problems_before) add(job);
  }

  std::int64_t number(std::size_t column, std::string_view title, std::int64_t least, std::int64_t most) {
    const absl::string_view cell = cells_[column - 1];
    double value = 0;
    if (absl::SimpleAtod(cell, &value) && value >= static_cast<double>(least) && value <= static_cast<double>(most)) {
      return std::llround(value);
    }
    problems_.add(line_, fmt::format("Column {} ({}) is {}.", column, title, in_quotes(std::string(cell))),
                  fmt::format("Write a number from {} to {}.", least, most));
    return least;
  }

  void add(const SwfLine& job) {
    const auto [place, is_new] = places_.try_emplace(job.job, jobs_.size());
    if (is_new) {
      jobs_.push_back({job, line_});
      pods_ += std::max<std::int64_t>(job.processors(), 1);
      if (pods_ > kMostPods) {
        problems_.add(line_, fmt::format("This makes more than {} pods.", kMostPods), "Use a part of the log.");
      }
      return;
    }
    SeenJob& seen = jobs_[place->second];
    if (!job.is_part()) {
      problems_.add(line_, fmt::format("Job {} is also on line {}.", job.job, seen.line), "Give each its own number.");
    } else if (seen.first.is_part()) {
      seen.first.run = std::min(seen.first.run + job.run, kLongestSeconds);
    }
  }

  void finish() {
    if (nodes_ == 0) {
      problems_.add(0, "The header does not say how many processors there are.",
                    "Add a line such as \"; MaxProcs: 128\".");
    }
    for (std::int64_t number = 1; number <= nodes_; ++number) {
      NodeSpec& node = log_.workload.nodes.emplace_back(NodeSpec{.name = fmt::format("node-{}", number)});
      node.capacity[kVcore] = kOneCore;
      node.capacity[kPods] = kDefaultPodsPerNode;
    }
    for (const SeenJob& job : jobs_) submit(job.first);
    std::vector<Submission>& submissions = log_.workload.jobs.submissions;
    if (submissions.empty()) problems_.add(0, "No job has a run time and a size.", "Check that it is the right file.");
    std::ranges::stable_sort(submissions, {}, &Submission::at);
  }

  void submit(const SwfLine& job) {
    using std::chrono::seconds;
    if (job.run <= 0 || job.processors() <= 0) {
      ++log_.left_out;
      return;
    }
    const std::int64_t limit = std::max<std::int64_t>(job.time_asked, 0);
    log_.workload.jobs.submissions.push_back(
        {.id = std::to_string(job.job),
         .at = seconds(job.submit),
         .worker_runs_for = seconds(limit > 0 ? std::min(job.run, limit) : job.run),
         .limit = seconds(limit),
         .job_template = template_of(job),
         .workers = static_cast<int>(job.processors())});
  }

  std::uint32_t template_of(const SwfLine& line) {
    const auto [known, is_new] = templates_.try_emplace({line.user, line.group}, templates_.size());
    if (!is_new) return known->second;
    Job job = {.namespace_name = "default",
               .queue = "root.default",
               .user = {.name = line.user < 0 ? std::string(kAnonymousUser) : fmt::format("user{}", line.user)},
               .pod_group = PodGroupPolicy()};
    if (line.group >= 0) job.user.groups.push_back(fmt::format("group{}", line.group));
    job.worker.requests.edit()[kVcore] = kOneCore;
    log_.workload.jobs.templates.push_back(std::move(job));
    return known->second;
  }

  Problems problems_;
  int line_ = 0;
  std::vector<absl::string_view> cells_;
  std::int64_t nodes_ = 0;
  std::int64_t pods_ = 0;
  std::vector<SeenJob> jobs_;
  absl::flat_hash_map<std::int64_t, std::size_t> places_;                                // In `jobs_`, by job number.
  absl::flat_hash_map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> templates_;  // By user and group.
  SwfLog log_;
};

}  // namespace

Read<SwfLog> read_swf(std::string_view text) { return SwfReader().read(text); }

}  // namespace alicorn::sim
