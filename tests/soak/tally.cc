#include "soak/tally.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace alicorn::test {
namespace {

using LineKind = std::pair<std::string_view, std::string_view>;
constexpr std::array kLineKinds = {LineKind{"step", "steps amid faults"},
                                   LineKind{"=> bind ", "binds"},
                                   LineKind{"=> create ", "placeholders"},
                                   LineKind{"=> select ", "volume writes"},
                                   LineKind{"=> reserve ", "volume writes"},
                                   LineKind{"answer ", "failed or late answers"},
                                   LineKind{"land ", "writes landed apart from their answer"},
                                   LineKind{"follow ", "remedies followed"},
                                   LineKind{"reload", "queue files"},
                                   LineKind{"remove n", "nodes lost"},
                                   LineKind{"relist", "relists"},
                                   LineKind{"restart", "restarts"},
                                   LineKind{"fail-over", "failovers"}};

using RecordKind = std::pair<RecordDetail, std::string_view>;
constexpr std::array kRecordKinds = {RecordKind{RecordDetail::AllocationPreempted, "pods preempted"},
                                     RecordKind{RecordDetail::QueuePreemption, "quotas enforced"},
                                     RecordKind{RecordDetail::AllocationReplaced, "placeholders taken over"},
                                     RecordKind{RecordDetail::ApplicationResuming, "gangs timed out"},
                                     RecordKind{RecordDetail::ApplicationFailing, "gangs timed out"}};

}  // namespace

void Tally::count_line(std::string_view line) {
  for (const auto& [start, title] : kLineKinds) {
    if (line.starts_with(start)) ++counts_[title];
  }
}

void Tally::count(const Record& record) {
  for (const auto& [detail, title] : kRecordKinds) {
    if (record.detail == detail) ++counts_[title];
  }
}

void Tally::print() const {
  for (const auto& [title, count] : counts_) fmt::print("{:>12} {}\n", count, title);
}

}  // namespace alicorn::test
