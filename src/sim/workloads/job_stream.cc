#include "sim/workloads/job_stream.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <random>
#include <vector>

namespace alicorn::sim {
namespace {

// No standard distribution is used, since the C++ standard fixes a generator's output but not a distribution's.
class RandomSource {
 public:
  RandomSource(std::uint64_t seed, const std::string& name) {
    std::vector<std::uint32_t> words = {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)};
    for (const unsigned char letter : name) words.push_back(letter);
    std::seed_seq sequence(words.begin(), words.end());
    random_.seed(sequence);
  }

  std::int64_t within(Range range) {
    return range.least +
           static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(range.most - range.least + 1));
  }

  // The distribution has a mean of 1.
  double exponential() { return -std::log1p(-std::ldexp(static_cast<double>(random_() >> 11), -53)); }

 private:
  std::mt19937_64 random_;
};

}  // namespace

bool draw_jobs(const JobStream& stream, std::uint64_t seed, Jobs& jobs) {
  RandomSource random(seed, stream.job.id);
  // Limits have a source of their own, so that adding them changes nothing else.
  RandomSource random_limits(~seed, stream.job.id);
  const auto job_template = static_cast<std::uint32_t>(jobs.templates.size());
  jobs.templates.push_back(stream.job);
  std::chrono::duration<double, std::milli> at = stream.start;
  for (std::int64_t number = 1; number <= stream.count; ++number) {
    if (at > kLongestTime) return false;
    jobs.submissions.push_back({.id = fmt::format("{}-{}", stream.job.id, number),
                                .at = std::chrono::floor<std::chrono::seconds>(at),
                                .worker_runs_for = std::chrono::seconds(random.within(stream.run_seconds)),
                                .limit = std::chrono::seconds(random_limits.within(stream.limit_seconds)),
                                .job_template = job_template,
                                .workers = static_cast<int>(random.within(stream.workers))});
    const double gap = random.exponential();
    at += stream.every * (stream.regular ? 1 : gap);
  }
  return true;
}

}  // namespace alicorn::sim
