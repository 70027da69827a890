#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <map>
#include <ostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "config/review/load_file.h"
#include "sim/forecast/make_forecast.h"
#include "sim/replay/replay.h"
#include "sim/workloads/read_workload.h"

namespace alicorn::sim {
namespace {

struct JobMix {
  std::string name;
  std::vector<std::string> kinds;  // What a job may say besides its workers.
  std::string leaves = "{name: a}, {name: b}";
  std::string properties;         // Of the root.
  std::vector<std::string> gpus;  // What a worker may say of GPUs. It ends inside its resources.
};

void PrintTo(const JobMix& mix, std::ostream* out) { *out << mix.name; }

std::string queue_file_of(const JobMix& mix) {
  return fmt::format(
      "partitions: [{{name: default, queues: [{{name: root, submitacl: '*', properties: {{{}}}, queues: [{}]}}]}}]",
      mix.properties, mix.leaves);
}

// Jobs with true limits, which come within ten minutes and overfill eight nodes.
std::string random_workload(const JobMix& mix, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto up_to = [&](std::size_t most) { return 1 + (random() % most); };
  std::string text = fmt::format(R"(version: 2
levels: [rack]
nodes: [{{name: n, count: 8, resources: {{cpu: 4, nvidia.com/gpu: {}}}, nodesPer: {{rack: 4}}}}]
jobs:
)",
                                 mix.gpus.empty() ? 0 : 2);
  for (std::size_t job = 3 + up_to(11); job > 0; --job) {
    const std::string& kind = mix.kinds[up_to(mix.kinds.size()) - 1];
    const std::size_t start = 60 * (up_to(10) - 1);
    const std::size_t queue = up_to(2);
    const std::size_t user = up_to(3);
    const std::size_t workers = 1 + up_to(3);
    const std::size_t minutes = 5 * up_to(40);
    const std::size_t cores = up_to(4);
    text += fmt::format(
        "  - {{name: j{0}, start: {1}s, queue: {2}, user: u{3}, {4}"
        "workers: {{count: {5}, duration: {6}m, limit: {6}m, {8}cpu: {7}}}}}}}\n",
        job, start, queue == 1 ? "a" : "b", user, kind, workers, minutes, cores,
        mix.gpus.empty() ? "resources: {" : mix.gpus[up_to(mix.gpus.size()) - 1]);
  }
  return text;
}

// Makes a forecast at the last arrival and at every fifth moment after it, and returns how many estimates it has
// checked.
int check_every_estimate(const std::string& workload_text, const std::string& queue_file) {
  const Workload workload = read_workload(workload_text).value();
  std::map<std::string, Instant> starts;
  std::map<std::string, std::string> names;
  std::vector<Forecast> forecasts;
  bool all_have_come = false;
  int moments = 0;
  const auto note_starts = [&](const Engine& engine, Duration, const JobCounts& jobs) {
    all_have_come = jobs.submitted == std::ssize(workload.jobs.submissions);
    for (const PodRow& pod : engine.view(ViewScope::Full).pods) {
      names.emplace(pod.spec->uid, pod.spec->name);
      if (pod.node) starts.emplace(pod.spec->uid, pod.placed_at);
    }
  };
  const auto forecast = [&](const Engine& engine) {
    if (all_have_come && moments++ % 5 == 0)
      forecasts.push_back(make_forecast(engine.snapshot(), {.most_work = 1'000'000}));
  };
  replay(workload, load_file(queue_file).value().configuration, {.after_step = note_starts, .at_rest = forecast});

  const auto text_of = [](Instant time) { return format_duration(time.time_since_epoch() - std::chrono::days(1)); };
  int checked = 0;
  for (const Forecast& made : forecasts) {
    for (const auto& [uid, start] : made.starts) {
      const std::string estimate = start ? fmt::format("{} on {}", text_of(start->at), name_of(start->basis)) : "none";
      const std::string real = starts.contains(uid) ? text_of(starts.at(uid)) + " on limits" : "none";
      EXPECT_EQ(estimate, real) << names.at(uid) << ", as of " << text_of(made.as_of) << ", in\n"
                                << workload_text << queue_file;
      if (estimate != real) return checked;
      checked += start ? 1 : 0;
    }
  }
  return checked;
}

class ForecastExact : public testing::TestWithParam<JobMix> {};

// ALICORN_FORECAST_SEEDS asks for a longer run.
TEST_P(ForecastExact, WithTrueLimitsAndNoLaterArrivals) {
  const JobMix& mix = GetParam();
  const char* wanted = std::getenv("ALICORN_FORECAST_SEEDS");
  const std::uint32_t seeds = wanted != nullptr ? static_cast<std::uint32_t>(std::stoul(wanted)) : 20;
  int checked = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    checked += check_every_estimate(random_workload(mix, seed), queue_file_of(mix));
  }
  EXPECT_GT(checked, 100);
}

std::vector<JobMix> job_mixes() {
  const std::string group = "gang: pod-group, ";
  const std::string gang = "gang: hard, gangTimeout: 100h, ";
  const std::string driver = "driver: {resources: {cpu: 1}}, ";
  const std::string in_rack = "topology: {required: rack}, ";
  const std::string no_gpu = "resources: {";
  const std::string one_gpu = "resources: {nvidia.com/gpu: 1, ";
  const std::vector<std::string> all = {"", group, gang, group + in_rack};
  const std::vector<std::string> ranked = {"", "priority: 5, ", group, group + "priority: 5, "};
  return {
      {"SinglePods", {"", "priority: 5, "}},
      {"PodGroups", {group, group + driver, group + "minWorkers: 2, "}},
      {"PlaceholderGangs", {gang, gang + driver}},
      {"GangsThatTimeOut", {"", "gang: soft, ", "gang: hard, "}},
      {"Topology", {"", group + in_rack, gang + in_rack, group + "topology: {preferred: rack}, "}},
      {"Quotas", all,
       "{name: a, resources: {max: {vcore: 16}}, maxapplications: 3},"
       "{name: b, limits: [{users: ['*'], maxresources: {vcore: 16}}]}"},
      {"Guarantees", {"", group}, "{name: a, resources: {guaranteed: {vcore: 24}}}, {name: b}"},
      {.name = "Fair", .kinds = all, .properties = "application.sort.policy: fair"},
      {.name = "Smallest", .kinds = all, .properties = "alicorn.order: smallest"},
      {.name = "LendingOnGuesses", .kinds = all, .properties = "alicorn.backfill.guesses: 'true'"},
      {.name = "HalfLife", .kinds = all, .properties = "alicorn.fairshare.halfLife: 2h"},
      {.name = "Gpus", .kinds = {"", group}, .gpus = {no_gpu, one_gpu, "resources: {nvidia.com/gpu: 2, "}},
      {.name = "SharedGpus",
       .kinds = {"", group},
       .gpus = {one_gpu, "gpuMilli: 400, " + one_gpu, "gpuMilli: 700, " + one_gpu, "resources: {nvidia.com/gpu: 2, "}},
      {.name = "WithinQueue", .kinds = ranked, .properties = "alicorn.preemption.withinQueue: 'true'"},
      {.name = "MinRuntime",
       .kinds = ranked,
       .properties = "alicorn.preemption.withinQueue: 'true', alicorn.preemption.minRuntime: 30m"},
  };
}

INSTANTIATE_TEST_SUITE_P(Mixes, ForecastExact, testing::ValuesIn(job_mixes()), testing::PrintToStringParamName());

void check_seeds(std::string_view mix_name, std::initializer_list<std::uint32_t> seeds) {
  const std::vector<JobMix> mixes = job_mixes();
  const JobMix& mix = *std::ranges::find(mixes, mix_name, &JobMix::name);
  for (const std::uint32_t seed : seeds) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    EXPECT_GT(check_every_estimate(random_workload(mix, seed), queue_file_of(mix)), 0);
  }
}

// Such members go alone once no other has come for a while. The forecast's copy must not take them for new arrivals.
TEST(ForecastExactCases, SurplusMembersThatOutlastTheirMinimum) {
  check_seeds("PodGroups", {248, 380, 440, 626, 917, 965});
}

// The copy asks its classes in another order than the engine, which has remembered refusals.
TEST(ForecastExactCases, TwoJobsThatCouldHoldAFullQuota) { check_seeds("Quotas", {889}); }

// What the copy learns from the members that it makes up decides which job of that user counts as the shortest.
TEST(ForecastExactCases, RunTimesOfMembersThatDoNotExistYet) { check_seeds("PlaceholderGangs", {310}); }

}  // namespace
}  // namespace alicorn::sim
