#include "daemon/failover/forward.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "http/limits.h"
#include "http/text.h"

namespace alicorn::failover {
namespace {

constexpr long kConnectSeconds = 3;
constexpr int kPollMs = 1000;
constexpr std::array kRequestHeaders = {"Accept", "Accept-Encoding", "Content-Type"};
constexpr std::array kHopHeaders = {"Connection", "Content-Length", "Transfer-Encoding"};

// One request to the leader, on a thread of its own: an event stream lasts as long as its client likes.
class Relay {
 public:
  Relay(http::Request request, Leader leader)
      : leader_(std::move(leader)), request_(std::move(request)), thread_([this] { run(); }) {}

  ~Relay() {
    update([this] { unwanted_ = true; });
    curl_multi_wakeup(multi_.get());
  }

  // Waits for the headers, and for all of a short body.
  http::Response await_head() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock,
                  [this] { return result_ || (head_ && streamed_) || unread_.size() >= http::kMostRelayedBytes; });
    if (result_.value_or(CURLE_OK) != CURLE_OK || !head_) {
      return http::text_response(
          http::Status::Unavailable,
          fmt::format("This replica stands by, and the leader at {} does not answer: {}. Try again shortly. If this "
                      "lasts, let the replicas reach each other on that port.",
                      to_string(leader_.address), curl_easy_strerror(result_.value_or(CURLE_GOT_NOTHING))));
    }
    return *head_;
  }

  // Appends the unread bytes, and returns whether more may follow. It throws if the leader's answer broke off, so that
  // our reply breaks off too.
  bool take(std::string& out) {
    const std::scoped_lock lock(mutex_);
    if (unread_.empty() && result_.value_or(CURLE_OK) != CURLE_OK) throw std::runtime_error("the leader has gone");
    out += std::exchange(unread_, {});
    changed_.notify_all();
    return result_ != CURLE_OK;
  }

  void when_ready(std::function<void()> call) {
    update([&] { on_ready_ = std::move(call); });
  }

 private:
  template <typename Edit>
  void update(Edit edit) {
    const std::scoped_lock lock(mutex_);
    edit();
    changed_.notify_all();
    if (on_ready_ && (result_ || !unread_.empty())) std::exchange(on_ready_, nullptr)();
  }

  void run() {
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy(curl_easy_init(), curl_easy_cleanup);
    curl_slist* headers = nullptr;
    for (const auto& [name, value] : request_.headers) {
      headers = curl_slist_append(headers, fmt::format("{}: {}", name, value).c_str());
    }
    curl_slist* destination = curl_slist_append(nullptr, ("::" + to_string(leader_.address)).c_str());
    easy_ = easy.get();
    curl_easy_setopt(easy_, CURLOPT_URL, ("http://" + to_string(leader_.address)).c_str());
    if (leader_.trust) use_tls(*leader_.trust);
    curl_easy_setopt(easy_, CURLOPT_CONNECT_TO, destination);
    curl_easy_setopt(easy_, CURLOPT_REQUEST_TARGET, request_.target.c_str());
    curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy_, CURLOPT_PROXY, "");
    if (!request_.body.empty()) {
      curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
      curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, request_.body.data());
    }
    curl_easy_setopt(easy_, CURLOPT_NOBODY, request_.method == "HEAD" ? 1L : 0L);
    curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    curl_easy_setopt(easy_, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy_, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(easy_, CURLOPT_HEADERDATA, this);
    curl_easy_setopt(easy_, CURLOPT_WRITEDATA, this);
    curl_multi_add_handle(multi_.get(), easy_);
    const CURLcode result = transfer();
    curl_multi_remove_handle(multi_.get(), easy_);
    curl_slist_free_all(headers);
    curl_slist_free_all(destination);
    update([&] { result_ = result; });
  }

  void use_tls(const access::TlsTrust& trust) {
    const auto set_text = [this](CURLoption option, std::string text) {
      curl_blob blob = {.data = text.data(), .len = text.size(), .flags = CURL_BLOB_COPY};
      curl_easy_setopt(easy_, option, &blob);
    };
    curl_easy_setopt(easy_, CURLOPT_URL, ("https://" + trust.server_name).c_str());
    curl_easy_setopt(easy_, CURLOPT_CAPATH, nullptr);
    set_text(CURLOPT_CAINFO_BLOB, trust.own_authorities);
    set_text(CURLOPT_SSLCERT_BLOB, trust.identity.certificate);
    set_text(CURLOPT_SSLKEY_BLOB, trust.identity.key);
  }

  CURLcode transfer() {
    for (int count = 0; !unwanted_ && leader_.still_leads();
         curl_multi_poll(multi_.get(), nullptr, 0, kPollMs, nullptr)) {
      curl_multi_perform(multi_.get(), &count);
      if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) return done->data.result;
    }
    return CURLE_OPERATION_TIMEDOUT;
  }

  // Frees the request's body. Reading the reply may take long, and by then the server no longer accounts for that
  // memory.
  void forget_sent_body() {
    curl_off_t sent = 0;
    curl_easy_getinfo(easy_, CURLINFO_SIZE_UPLOAD_T, &sent);
    if (std::cmp_equal(sent, request_.body.size())) std::string().swap(request_.body);
  }

  void read_head() {
    long status = 0;
    curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    if (status < static_cast<long>(http::Status::Ok)) return;  // Skips "100 Continue".
    forget_sent_body();
    http::Response head = {.status = static_cast<http::Status>(status)};
    curl_header* header = nullptr;
    while ((header = curl_easy_nextheader(easy_, CURLH_HEADER, -1, header)) != nullptr) {
      const auto is_it = [&](std::string_view name) { return http::equal_ignoring_case(name, header->name); };
      if (std::ranges::none_of(kHopHeaders, is_it)) head.headers.emplace_back(header->name, header->value);
    }
    const bool chunked = curl_easy_header(easy_, "Transfer-Encoding", 0, CURLH_HEADER, -1, &header) == CURLHE_OK;
    update([&] {
      head_ = std::move(head);
      streamed_ = chunked;
    });
  }

  static std::size_t on_header(const char* line, std::size_t /*one*/, std::size_t size, void* relay) {
    if (std::string_view(line, size) == "\r\n") static_cast<Relay*>(relay)->read_head();
    return size;
  }

  static std::size_t on_bytes(const char* bytes, std::size_t /*one*/, std::size_t size, void* relay) {
    auto& self = *static_cast<Relay*>(relay);
    self.update([&] { self.unread_.append(bytes, size); });
    std::unique_lock lock(self.mutex_);
    self.changed_.wait(lock, [&] { return self.unwanted_ || self.unread_.size() < http::kMostRelayedBytes; });
    return self.unwanted_ ? CURL_WRITEFUNC_ERROR : size;
  }

  const Leader leader_;
  const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  http::Request request_;
  CURL* easy_ = nullptr;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<http::Response> head_;
  bool streamed_ = false;
  std::string unread_;
  std::optional<CURLcode> result_;
  std::atomic<bool> unwanted_ = false;
  std::function<void()> on_ready_;

  std::jthread thread_;
};

}  // namespace

http::Response forward(const http::Request& request, http::Headers own_headers, Leader leader) {
  for (const char* name : kRequestHeaders) own_headers.emplace_back(name, request.header(name));
  const auto relay = std::make_shared<Relay>(
      http::Request{
          .method = request.method, .target = request.target, .headers = std::move(own_headers), .body = request.body},
      std::move(leader));
  http::Response response = relay->await_head();
  if (response.body.empty() && relay->take(response.body)) {
    response.rest = [relay](std::string& out) { return relay->take(out); };
    response.when_ready = [relay](std::function<void()> call) { relay->when_ready(std::move(call)); };
  }
  return response;
}

}  // namespace alicorn::failover
