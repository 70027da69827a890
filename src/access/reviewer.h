#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <expected>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "access/verdict_cache.h"
#include "http/message.h"
#include "kube/client.h"

namespace alicorn::access {

// One request to the API server whose verdict can be cached, such as a SubjectAccessReview.
struct Review {
  std::string key;  // The cache key. Equal reviews have equal keys.
  std::function<kube::Request()> request;
  Verdict (*read)(const std::string& answer);
};

// Sends reviews to the API server, caches the verdicts briefly, and limits each tenant's rate of reviews. Thread-safe.
class Reviewer {
 public:
  static constexpr Duration kVerdictTtl = std::chrono::seconds(10);  // The API server's delegation uses the same.
  static constexpr Duration kTimeout = std::chrono::seconds(5);

  Reviewer(kube::Client& client, std::stop_token stop) : client_(client), stop_(std::move(stop)) {}

  // Returns the verdicts in the order of the reviews. Those that arrived before an error are cached, so a retry gets
  // further.
  std::expected<std::vector<Verdict>, http::Response> run(const std::string& tenant, std::span<const Review> reviews);

 private:
  // A tenant's rate limit. Its calls send reviews one at a time, so that the calls of one page do not all send the
  // same.
  struct TenantLimit {
    bool asking = false;
    kube::Moment bucket_full_at;
  };
  struct Batch {
    std::span<const Review> reviews;
    std::vector<Verdict> verdicts;
    std::vector<std::size_t> open;  // The positions of the reviews that have no verdict yet.
    kube::Moment deadline;
  };

  void fill_from_cache(Batch& batch) const;
  std::expected<void, http::Response> ask(Batch& batch, TenantLimit& limit, std::unique_lock<std::mutex>& lock);

  kube::Client& client_;
  const std::stop_token stop_;

  std::mutex mutex_;
  std::condition_variable done_asking_;
  VerdictCache cache_;
  std::map<std::string, TenantLimit> limits_;
};

}  // namespace alicorn::access
