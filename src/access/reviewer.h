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

// One question for the API server.
struct Review {
  std::string key;  // The same for the same question.
  std::function<kube::Request()> request;
  Verdict (*read)(const std::string& answer);
};

// Asks the API server, remembers its verdicts briefly, and bounds what each tenant can make it ask. For any thread.
class Reviewer {
 public:
  static constexpr Duration kVerdictLasts = std::chrono::seconds(10);  // As in the API server's own delegation.
  static constexpr Duration kPatience = std::chrono::seconds(5);

  Reviewer(kube::Client& client, std::stop_token stop) : client_(client), stop_(std::move(stop)) {}

  // The verdicts, in order. After an error, those that had come are remembered, so a second call gets further.
  std::expected<std::vector<Verdict>, http::Response> run(const std::string& tenant, std::span<const Review> reviews);

 private:
  // A tenant's calls ask one at a time, so that those of one page do not all ask the same.
  struct Share {
    bool asking = false;
    kube::Moment paid_until;
  };
  struct Batch {
    std::span<const Review> reviews;
    std::vector<Verdict> verdicts;
    std::vector<std::size_t> open;  // The positions that lack one.
    kube::Moment deadline;
  };

  void fill_from_cache(Batch& batch) const;
  std::expected<void, http::Response> ask(Batch& batch, Share& share, std::unique_lock<std::mutex>& lock);

  kube::Client& client_;
  const std::stop_token stop_;

  std::mutex mutex_;
  std::condition_variable done_asking_;
  VerdictCache cache_;
  std::map<std::string, Share> shares_;
};

}  // namespace alicorn::access
