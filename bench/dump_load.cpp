// What a client that fetches the state dump in a loop costs the scheduler. The engine's loop and the HTTP server are
// the real ones. Binds are answered in process, so the engine never waits and every pause shows in its rate.

#include <curl/curl.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

#include "daemon/engine_loop.h"
#include "daemon/logging.h"
#include "daemon/rest/rest_server.h"

namespace alicorn {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Options {
  std::size_t pods = 150'000;
  std::size_t nodes = 5'000;
  double seconds = 10;
  std::size_t rounds = 5;
};

// For each pod that is bound, the oldest ends and a new one arrives.
class Churn {
 public:
  explicit Churn(const Options& options) : options_(options) {}

  std::vector<Fact> cluster() {
    const auto slots = static_cast<Amount>(((options_.pods + kBacklog) / options_.nodes) + 2);
    const ResourceMap capacity = {{"memory", slots * kPodMemory}, {"pods", slots}, {"vcore", slots * kPodCpu}};
    std::vector<Fact> facts = {ConfigurationChanged{load_configuration({}, {}, nullptr).value().configuration}};
    facts.reserve(1 + kTenants + options_.nodes + options_.pods + kBacklog + kSources.size());
    for (std::size_t i = 0; i < kTenants; ++i) {
      facts.emplace_back(NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = tenant(i)})});
    }
    for (std::size_t i = 0; i < options_.nodes; ++i) {
      facts.emplace_back(NodeSeen{std::make_shared<const NodeSpec>(NodeSpec{.name = node(i), .capacity = capacity})});
    }
    for (std::size_t i = 0; i < options_.pods; ++i) facts.push_back(running(next_pod(), node(i % options_.nodes)));
    for (std::size_t i = 0; i < kBacklog; ++i) facts.push_back(seen(next_pod()));
    for (const Source source : kSources) facts.emplace_back(Synced{source});
    return facts;
  }

  std::vector<Fact> answer(const Effects& effects) {
    std::vector<Fact> facts;
    for (const Effect& effect : effects) {
      if (const auto* write = std::get_if<SetWaitingCondition>(&effect)) facts.emplace_back(WriteEnded{write->id});
      const auto* bind = std::get_if<Bind>(&effect);
      if (bind == nullptr) continue;
      facts.emplace_back(WriteEnded{bind->id});
      facts.push_back(running(*bind->pod, bind->node));
      facts.emplace_back(PodGone{std::move(running_.front())});
      running_.pop_front();
      facts.push_back(seen(next_pod()));
      ++binds_;
    }
    return facts;
  }

  std::size_t binds() const { return binds_; }

 private:
  static constexpr std::size_t kTenants = 20;
  static constexpr std::size_t kBacklog = 1000;
  static constexpr std::size_t kPodsPerApplication = 100;
  static constexpr Amount kPodCpu = 1000;
  static constexpr Amount kPodMemory = Amount{1} << 30;

  static std::string tenant(std::size_t i) { return fmt::format("tenant-{}", i % kTenants); }
  static std::string node(std::size_t i) { return fmt::format("node-{}", i); }
  static Fact seen(PodSpec pod) { return PodSeen{std::make_shared<const PodSpec>(std::move(pod))}; }

  PodSpec next_pod() {
    const std::size_t serial = made_++;
    const std::size_t application = serial / kPodsPerApplication;
    const std::string id = fmt::format("job-{}", application);
    return {.uid = fmt::format("{:036}", serial),
            .namespace_name = tenant(application),
            .name = fmt::format("pod-{}", serial),
            .created = std::chrono::system_clock::now(),
            .labels = {{"applicationId", id}},
            .membership = Membership{.application_id = id, .tags = {{"namespace", tenant(application)}}},
            .requests = {{"memory", kPodMemory}, {"pods", 1}, {"vcore", kPodCpu}}};
  }

  Fact running(PodSpec pod, const std::string& node_name) {
    pod.node_name = node_name;
    pod.bound_at = std::chrono::system_clock::now();
    running_.push_back(pod.uid);
    return seen(std::move(pod));
  }

  Options options_;
  std::size_t made_ = 0;
  std::deque<std::string> running_;
  std::atomic<std::size_t> binds_ = 0;
};

std::size_t discard(char* /*data*/, std::size_t size, std::size_t count, void* /*context*/) { return size * count; }

// Returns the size of the reply.
curl_off_t fetch(const std::string& url) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_NOPROXY, "*");
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, discard);
  const CURLcode result = curl_easy_perform(curl.get());
  if (result != CURLE_OK) throw std::runtime_error(fmt::format("{}: {}", url, curl_easy_strerror(result)));
  curl_off_t bytes = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_SIZE_DOWNLOAD_T, &bytes);
  return bytes;
}

// Binds a second, while `activity` is repeated for at least `period`.
template <typename Activity>
double rate_during(const Churn& churn, Seconds period, const Activity& activity) {
  const std::size_t before = churn.binds();
  const Clock::time_point start = Clock::now();
  while (Clock::now() - start < period) activity();
  if (churn.binds() == before) throw std::runtime_error("Nothing was bound. Give --seconds a larger value.");
  return static_cast<double>(churn.binds() - before) / Seconds(Clock::now() - start).count();
}

void measure(const Options& options) {
  start_logging();
  apply_log_levels({.overall = LogLevel::Warn});
  Churn churn(options);
  EngineLoop loop([&](const Effects& effects) { loop.post(churn.answer(effects)); });
  loop.post(churn.cluster());
  loop.view(ViewScope::Queues);
  const auto server = RestServer::start({"127.0.0.1:0"}, loop);
  if (!server) throw std::runtime_error(server.error());
  const std::string url = (*server)->url() + "/debug/fullstatedump";

  const Seconds period(options.seconds);
  const auto rest = [&] { std::this_thread::sleep_for(period); };
  rest();
  fmt::print("{} pods on {} nodes\n", loop.view(ViewScope::Queues)->allocation_count, options.nodes);
  std::vector<double> ratios;
  ratios.reserve(options.rounds);
  for (std::size_t round = 0; round < options.rounds; ++round) {
    std::size_t dumps = 0;
    curl_off_t bytes = 0;
    const double alone = rate_during(churn, period, rest);
    const double loaded = rate_during(churn, period, [&] {
      bytes = fetch(url);
      ++dumps;
    });
    ratios.push_back(loaded / alone);
    fmt::print("{:.0f} pods a second alone, {:.0f} beside {} dumps of {} MiB: {:.2f}\n", alone, loaded, dumps,
               bytes >> 20, ratios.back());
    std::fflush(stdout);
  }
  std::ranges::sort(ratios);
  fmt::print("Rate with the client over the rate without: median {:.2f}, range {:.2f} to {:.2f}\n",
             ratios[ratios.size() / 2], ratios.front(), ratios.back());
}

}  // namespace
}  // namespace alicorn

int main(int argc, char** argv) try {
  alicorn::Options options;
  CLI::App command("Times scheduling with and without a client that fetches the state dump in a loop.");
  command.option_defaults()->always_capture_default();
  command.add_option("--pods", options.pods, "Running pods")->check(CLI::PositiveNumber);
  command.add_option("--nodes", options.nodes, "Nodes")->check(CLI::PositiveNumber);
  command.add_option("--seconds", options.seconds, "The least length of each turn")->check(CLI::PositiveNumber);
  command.add_option("--rounds", options.rounds, "Pairs of turns")->check(CLI::PositiveNumber);
  CLI11_PARSE(command, argc, argv);
  alicorn::measure(options);
  return EXIT_SUCCESS;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return EXIT_FAILURE;
}
