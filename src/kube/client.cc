#include "kube/client.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace alicorn::kube {
namespace {

// This keeps a plugin from being run without pause when its credentials are refused, or have already expired.
constexpr Duration kShortestUse = std::chrono::seconds(1);
constexpr Duration kPauseAfterFailedRenewal = std::chrono::seconds(10);

}  // namespace

Client::Client(EventLoop& loop, Identity identity, std::function<void(const std::string&)> on_stale)
    : loop_(loop), identity_(std::move(identity)), on_stale_(std::move(on_stale)), fetcher_(loop) {}

RequestId Client::send(Request request, ResponseHandlers handlers) {
  const RequestId id{++last_id_};
  Call call = {id, std::move(request), std::move(handlers), loop_.now()};
  if (credentials_ && loop_.now() < renew_at_) {
    transmit(std::move(call), *credentials_);
  } else {
    awaiting_credentials_.push_back(std::move(call));
    if (!fetcher_.busy()) renew();
  }
  return id;
}

void Client::abandon(RequestId id) {
  std::erase_if(awaiting_credentials_, [id](const Call& call) { return call.id == id; });
  loop_.transport().abandon(id);
}

void Client::renew() {
  fetcher_.start([this](const std::stop_token& stop) -> Task {
    return [this, fetched = fetch_credentials(identity_, stop)] { on_renewed(fetched); };
  });
}

void Client::on_renewed(std::expected<Credentials, std::string> fetched) {
  fetched_at_ = loop_.now();
  if (fetched) {
    renew_at_ = fetched->good_for ? fetched_at_ + std::max(*fetched->good_for, kShortestUse) : Moment::max();
    credentials_ = std::move(*fetched);
  } else if (credentials_) {
    renew_at_ = fetched_at_ + kPauseAfterFailedRenewal;
    on_stale_(fetched.error());
  }
  // A handler may abandon a call that still waits, or add one, which then belongs to the next renewal.
  const RequestId newest{last_id_};
  while (!awaiting_credentials_.empty() && awaiting_credentials_.front().id <= newest) {
    Call call = std::move(awaiting_credentials_.front());
    awaiting_credentials_.erase(awaiting_credentials_.begin());
    if (!credentials_) {
      call.handlers.on_end({.failure = Failure::NoCredentials, .failure_text = fetched.error(), .sent = false});
    } else if (loop_.now() - call.made > call.request.longest_wait) {
      call.handlers.on_end({.failure = Failure::TimedOut, .failure_text = "the credentials came late", .sent = false});
    } else {
      transmit(std::move(call), *credentials_);
    }
  }
}

void Client::transmit(Call call, const Credentials& credentials) {
  call.handlers.on_end = [this, used = fetched_at_, on_end = std::move(call.handlers.on_end)](Response response) {
    // A server may turn an expired certificate away during the handshake, with no status.
    const bool refused = response.status == status::kUnauthorized || response.failure == Failure::Handshake;
    if (refused && used == fetched_at_) renew_at_ = std::min(renew_at_, fetched_at_ + kShortestUse);
    on_end(std::move(response));
  };
  loop_.transport().send(call.id, std::move(call.request), credentials, std::move(call.handlers));
}

}  // namespace alicorn::kube
