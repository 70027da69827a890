#include "config/problems.h"

#include <fmt/core.h>

#include <algorithm>

namespace alicorn {

std::string describe(const ConfigProblem& problem, std::string_view file_name) {
  if (problem.line == 0) return fmt::format("{}: {} {}", file_name, problem.cause, problem.fix);
  return fmt::format("{}:{}: {} {}", file_name, problem.line, problem.cause, problem.fix);
}

void Problems::add(int line, std::string cause, std::string fix) {
  ++count_;
  if (seen_.contains({line, cause + fix})) return;
  if (listed_.size() == kMostListed) {
    left_out_ = true;
    return;
  }
  seen_.emplace(line, cause + fix);
  listed_.push_back({.line = line, .cause = std::move(cause), .fix = std::move(fix)});
}

void Problems::stop(ConfigProblem problem, int noticed_at) {
  stopped_at_ = noticed_at;
  add(problem.line, std::move(problem.cause), problem.fix + " The rest of the file is not checked until then.");
}

std::vector<ConfigProblem> Problems::in_line_order() const {
  std::vector<ConfigProblem> sorted = listed_;
  std::ranges::stable_sort(sorted, {}, &ConfigProblem::line);
  if (left_out_ || too_many()) {
    sorted.push_back({.cause = "Further problems are not listed.", .fix = "Correct those above to see them."});
  }
  return sorted;
}

}  // namespace alicorn
