#include "cli/client/compare.h"

#include <fmt/core.h>

#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "base/escape_controls.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/command.h"
#include "cli/reports/comparison.h"
#include "cli/reports/differences.h"
#include "cli/reports/json_text.h"

namespace alicorn::cli {
namespace {

constexpr int kSame = 0;
constexpr int kDifferent = 1;
constexpr int kError = 2;

// The reply's structure is checked, since any other JSON would read as empty, and two empty replies would agree.
OrError<JsonDocument> read_route(const Scheduler& scheduler, const std::string& route) {
  const std::string path = in_partition(route);
  auto reply = scheduler.get(path);
  if (!reply || (route == "/queues" ? static_cast<bool>((*reply)["queuename"]) : reply->root().is_array()))
    return reply;
  return std::unexpected(fmt::format(
      "{} answered {} with JSON of another shape. Check that this is the REST API of Alicorn or of YuniKorn 1.9.",
      scheduler.address(), path));
}

// Reads both schedulers route by route, so that the two replies which are compared are close together in time.
OrError<std::vector<Difference>> read_differences(const Scheduler& first, const Scheduler& second) {
  Reading of_first;
  Reading of_second;
  for (const auto& [route, part] : {std::pair{"/queues", &Reading::root_queue},
                                    {"/applications/active", &Reading::applications},
                                    {"/usage/users", &Reading::users},
                                    {"/usage/groups", &Reading::groups}}) {
    for (const auto& [scheduler, reading] : {std::pair{&first, &of_first}, {&second, &of_second}}) {
      auto reply = read_route(*scheduler, route);
      if (!reply) return std::unexpected(reply.error());
      reading->*part = std::move(*reply);
    }
  }
  return differences_between(of_first, of_second);
}

OrError<Comparison> read_twice(const Scheduler& first, const Scheduler& second, std::chrono::seconds pause) {
  const auto earlier = read_differences(first, second);
  if (!earlier) return std::unexpected(earlier.error());
  if (earlier->empty()) return Comparison();
  std::this_thread::sleep_for(pause);
  auto later = read_differences(first, second);
  if (!later) return std::unexpected(later.error());
  return confirm(*earlier, std::move(*later));
}

OrError<int> show_comparison(const CompareOptions& options) {
  Terminal out;
  const auto first = Scheduler::at_address(options.first);
  if (!first) return std::unexpected(first.error());
  const auto second = Scheduler::at_address(options.second);
  if (!second) return std::unexpected(second.error());
  const auto comparison = read_twice(*first, *second, std::chrono::seconds(options.pause_seconds));
  if (!comparison) return std::unexpected(comparison.error());

  const ComparedAddresses addresses = {.first = first->address(), .second = second->address()};
  out.write(options.output == "json" ? indented_json(comparison_json(addresses, *comparison))
                                     : comparison_report(addresses, *comparison, Terminal::style()));
  if (const auto written = out.outcome(); !written) return std::unexpected(written.error());
  return comparison->persistent.empty() ? kSame : kDifferent;
}

}  // namespace

int compare_schedulers(const CompareOptions& options) {
  const OrError<int> code = show_comparison(options);
  if (!code) fail(escape_controls(code.error()));
  return code.value_or(kError);
}

}  // namespace alicorn::cli
