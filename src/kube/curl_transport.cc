#include <absl/container/btree_map.h>
#include <curl/curl.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/check.h"
#include "kube/curl_connection.h"
#include "kube/curl_multi.h"
#include "kube/curl_transfer.h"
#include "kube/transport.h"

namespace alicorn::kube {
namespace {

class CurlTransport final : public Transport {
 public:
  explicit CurlTransport(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  void send(RequestId id, Request request, const Credentials& credentials, ResponseHandlers handlers) override {
    const std::shared_ptr<CurlConnection> connection = connection_for(request.connection, credentials);
    transfers_.emplace(id, std::make_shared<CurlTransfer>(multi_.get(), connection, std::move(request), credentials,
                                                          std::move(handlers)));
  }

  void abandon(RequestId id) override {
    if (const auto open = transfers_.extract(id)) retire(open.mapped()->connection());
  }

  void flush() override {
    advance();
    flushed_ = true;
  }

  void run_until(Moment deadline) override {
    // A flush may have received data without calling its handlers, and that data would not end a sleep.
    const Moment wake_at = std::exchange(flushed_, false) ? now() : std::min(deadline, multi_.next_timer());
    std::this_thread::sleep_until(std::min(wake_at, next_read_));
    if (now() >= next_read_) {
      multi_.serve_sockets(wake_at);
      next_read_ = now() + pause_between_reads();
    }
    advance();
    std::vector<RequestId> due;
    for (const auto& [id, transfer] : transfers_) {
      if (transfer->ended() || transfer->has_first_bytes_to_show() || transfer->has_data_to_stream()) due.push_back(id);
    }
    for (const RequestId id : due) call_handlers(id);
  }

  void wake() override { multi_.wake(); }
  Moment now() const override { return std::chrono::steady_clock::now(); }

 private:
  static constexpr std::size_t kManyTransfers = 48;
  static constexpr Duration kLongestBatchWait = std::chrono::milliseconds(10);

  std::shared_ptr<CurlConnection> connection_for(const std::string& name, const Credentials& credentials) {
    std::shared_ptr<CurlConnection>& connection = connections_[name];
    if (!connection || !connection->presents(credentials)) {
      connection = std::make_shared<CurlConnection>(endpoint_, credentials);
    }
    connection->expect_http2(speaks_http2_);
    return connection;
  }

  // Serving a socket visits every transfer on it, so with many transfers a visit for each answer would cost more than
  // all other work together. Waiting a small part of the time that an answer takes anyway lets one visit serve several.
  Duration pause_between_reads() const {
    if (std::ranges::any_of(transfers_, [](const auto& open) { return open.second->in_bulk(); })) {
      return kLongestBatchWait;
    }
    return transfers_.size() < kManyTransfers ? Duration() : std::min(answer_time_ / 8, kLongestBatchWait);
  }

  void advance() {
    multi_.run_timers();
    int count = 0;
    while (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) {
      curl_off_t microseconds = 0;
      curl_easy_getinfo(done->easy_handle, CURLINFO_TOTAL_TIME_T, &microseconds);
      answer_time_ = std::chrono::microseconds(microseconds);
      long version = 0;
      curl_easy_getinfo(done->easy_handle, CURLINFO_HTTP_VERSION, &version);
      if (version != 0) speaks_http2_ = version == CURL_HTTP_VERSION_2_0;
      CurlTransfer::of(done->easy_handle).mark_ended(done->data.result);
    }
  }

  // Any handler may abandon any request, its own included.
  void call_handlers(RequestId id) {
    const auto found = transfers_.find(id);
    if (found == transfers_.end()) return;
    std::shared_ptr<CurlTransfer> transfer = found->second;
    const bool ended = transfer->ended();  // Read first, since a flush inside a handler may end it with data unread.
    if (transfer->has_first_bytes_to_show()) transfer->show_first_bytes();
    if (transfer->has_data_to_stream()) transfer->stream_data();
    if (!ended || !transfers_.contains(id) || resend_after_goaway(*transfer)) return;
    transfers_.erase(id);

    Response response = transfer->take_response();
    // libcurl would go on using an HTTP/2 connection on which a stream has timed out or broken.
    if (response.failure != Failure::None) retire(transfer->connection());
    const auto on_end = std::move(transfer->handlers().on_end);
    transfer.reset();  // This frees the handle for the next request.
    on_end(std::move(response));
  }

  // An HTTP/2 server routinely closes connections, and drops the requests that cross its GOAWAY. libcurl reports those
  // with the errors of a broken connection, so the first copy may have landed for all that we know.
  bool resend_after_goaway(CurlTransfer& transfer) {
    if (!transfer.outlived_connection() && !(speaks_http2_ && transfer.broke_unanswered())) return false;
    return transfer.resend([&] {
      retire(transfer.connection());
      return connection_for(transfer.connection_name(), transfer.connection()->presented());
    });
  }

  // A retired connection takes no new requests, and closes when the last of its requests ends.
  void retire(const std::shared_ptr<CurlConnection>& connection) {
    absl::erase_if(connections_, [&connection](const auto& named) { return named.second == connection; });
  }

  Endpoint endpoint_;
  CurlMulti multi_;
  absl::btree_map<std::string, std::shared_ptr<CurlConnection>> connections_;
  absl::btree_map<RequestId, std::shared_ptr<CurlTransfer>> transfers_;
  Duration answer_time_{};  // The duration of the latest transfer to end.
  Moment next_read_;
  bool speaks_http2_ = false;
  bool flushed_ = false;
};

}  // namespace

std::unique_ptr<Transport> make_curl_transport(Endpoint endpoint) {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  check(initialised == CURLE_OK, "libcurl initialises");
  return std::make_unique<CurlTransport>(std::move(endpoint));
}

}  // namespace alicorn::kube
