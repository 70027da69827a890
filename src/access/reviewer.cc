#include "access/reviewer.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "api/error_response.h"
#include "kube/send_and_wait.h"
#include "kube/status.h"

namespace alicorn::access {
namespace {

using std::chrono::steady_clock;

constexpr std::size_t kReviewsInFlight = 8;
// A tenant may cause 100 reviews a second, and 10,000 in a burst.
constexpr Duration kCostOfAReview = std::chrono::milliseconds(10);
constexpr Duration kBurstAllowance = std::chrono::seconds(100);
// Kubernetes cannot be asked where a user has a right, only whether. With many namespaces to ask about, refusals are
// kept for longer, so that a page that polls causes at most 20 reviews a second.
constexpr Duration kRefusalTtlPerReview = std::chrono::milliseconds(50);

http::Response still_checking_response() {
  return api::error_response(http::Status::Unavailable, "Your rights are still being checked. Try again shortly.");
}

}  // namespace

std::expected<std::vector<Verdict>, http::Response> Reviewer::run(const std::string& tenant,
                                                                  std::span<const Review> reviews) {
  Batch batch = {.reviews = reviews,
                 .verdicts = std::vector<Verdict>(reviews.size()),
                 .open = std::vector<std::size_t>(reviews.size()),
                 .deadline = steady_clock::now() + kTimeout};
  std::iota(batch.open.begin(), batch.open.end(), 0);
  std::unique_lock lock(mutex_);
  fill_from_cache(batch);
  if (batch.open.empty()) return std::move(batch.verdicts);

  if (!done_asking_.wait_until(lock, batch.deadline, [&] { return !limits_[tenant].asking; })) {
    return std::unexpected(still_checking_response());
  }
  TenantLimit& limit = limits_[tenant];
  limit.asking = true;
  fill_from_cache(batch);
  const auto asked = ask(batch, limit, lock);
  limit.asking = false;
  std::erase_if(limits_, [now = steady_clock::now()](const auto& entry) {
    return !entry.second.asking && entry.second.bucket_full_at <= now;
  });
  done_asking_.notify_all();
  if (!asked) return std::unexpected(asked.error());
  return std::move(batch.verdicts);
}

void Reviewer::fill_from_cache(Batch& batch) const {
  const Duration refusal_ttl = std::max(kVerdictTtl, kRefusalTtlPerReview * std::ssize(batch.reviews));
  std::erase_if(batch.open, [&, now = steady_clock::now()](std::size_t i) {
    const Verdict* known = cache_.find(batch.reviews[i].key);
    if (known == nullptr || now - known->asked >= (known->granted ? kVerdictTtl : refusal_ttl)) return false;
    batch.verdicts[i] = *known;
    return true;
  });
}

std::expected<void, http::Response> Reviewer::ask(Batch& batch, TenantLimit& limit,
                                                  std::unique_lock<std::mutex>& lock) {
  for (std::span<const std::size_t> left = batch.open; !left.empty();) {
    const std::span<const std::size_t> window = left.first(std::min(left.size(), kReviewsInFlight));
    left = left.subspan(window.size());
    const kube::Moment now = steady_clock::now();
    if (now >= batch.deadline) return std::unexpected(still_checking_response());
    if (limit.bucket_full_at > now + kBurstAllowance) {
      return std::unexpected(api::error_response(
          http::Status::TooManyRequests, "Your requests have caused too many checks of rights. Try again shortly."));
    }
    limit.bucket_full_at = std::max(limit.bucket_full_at, now) + (kCostOfAReview * std::ssize(window));

    lock.unlock();
    std::vector<kube::Request> requests;
    for (const std::size_t i : window) {
      kube::Request& request = requests.emplace_back(batch.reviews[i].request());
      request.connection = "reviews";
      request.deadline = request.longest_wait = kTimeout;
    }
    const std::vector<kube::Response> responses = kube::send_and_wait(client_, std::move(requests), stop_);
    lock.lock();

    for (std::size_t sent = 0; sent < window.size(); ++sent) {
      if (!responses[sent].ok()) {
        return std::unexpected(api::error_response(
            http::Status::Unavailable,
            fmt::format("The scheduler cannot check your rights with the API server: {}. Try again shortly.",
                        kube::describe(responses[sent]))));
      }
      const Review& review = batch.reviews[window[sent]];
      Verdict& verdict = batch.verdicts[window[sent]] = review.read(responses[sent].body);
      verdict.asked = now;
      cache_.put(review.key, verdict);
    }
  }
  return {};
}

}  // namespace alicorn::access
