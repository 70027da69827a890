#include "local_daemon.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <stdexcept>
#include <thread>
#include <utility>

#include "daemon/logging.h"

namespace alicorn::bench {
namespace {

std::size_t discard(char* /*data*/, std::size_t size, std::size_t count, void* /*context*/) { return size * count; }

}  // namespace

LocalDaemon::LocalDaemon(const ClusterSize& size) : churn_(size) {
  start_logging();
  apply_log_levels({.overall = LogLevel::Warn});
  auto server = RestServer::start({"127.0.0.1:0"}, loop_);
  if (!server) throw std::runtime_error(server.error());
  server_ = std::move(*server);
}

void LocalDaemon::start() {
  churn_.list([this](std::vector<Fact> page) { loop_.post(std::move(page)); });
  loop_.post(churn_.start());
  while (!loop_.view(ViewScope::Queues)->synced) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

std::int64_t LocalDaemon::fetch(const std::string& path) const {
  const std::string url = server_->url() + path;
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

double LocalDaemon::rate_during(Seconds period, const std::function<void()>& activity) const {
  const std::size_t before = churn_.counts().binds;
  const Clock::time_point start = Clock::now();
  while (Clock::now() - start < period) activity();
  const std::size_t binds = churn_.counts().binds - before;
  if (binds == 0) throw std::runtime_error("Nothing was bound. Give --seconds a larger value.");
  return static_cast<double>(binds) / Seconds(Clock::now() - start).count();
}

}  // namespace alicorn::bench
