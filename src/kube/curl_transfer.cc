#include "kube/curl_transfer.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <string_view>
#include <utility>

#include "base/check.h"

namespace alicorn::kube {
namespace {

// A page of 500 objects, each as large as etcd allows, still fits.
constexpr std::size_t kLargestBody = 1U << 30U;
// This is enough for the metadata of a list.
constexpr std::size_t kFirstBytes = 2048;
constexpr int kMostResends = 8;
constexpr curl_off_t kLongestRetryAfterSeconds = 3600;

Failure failure_of(CURLcode result, bool sent) {
  switch (result) {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE: return Failure::Untrusted;
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SSL_CERTPROBLEM: return Failure::Handshake;
    case CURLE_OPERATION_TIMEDOUT: return sent ? Failure::TimedOut : Failure::Unreachable;
    default: return sent ? Failure::Broken : Failure::Unreachable;
  }
}

}  // namespace

CurlTransfer::CurlTransfer(CURLM* multi, std::shared_ptr<CurlConnection> connection, Request request,
                           const Credentials& credentials, ResponseHandlers handlers)
    : multi_(multi),
      connection_(std::move(connection)),
      request_(std::move(request)),
      headers_(connection_->headers_of(request_, credentials)),
      handlers_(std::move(handlers)) {
  received_.reserve(request_.likely_answer_bytes);
  start(Duration::zero());
}

CurlTransfer::~CurlTransfer() { stop(); }

void CurlTransfer::start(Duration elapsed) {
  easy_ = connection_->borrow();
  Query query = request_.query;
  if (request_.server_timeout) query.emplace_back("timeout", format_duration(*request_.server_timeout - elapsed));
  curl_easy_setopt(easy_, CURLOPT_URL, connection_->url_of(request_.path, query).c_str());
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(easy_, CURLOPT_ACCEPT_ENCODING, request_.accepts_gzip ? "gzip" : nullptr);
  if (request_.method == "GET") {
    curl_easy_setopt(easy_, CURLOPT_HTTPGET, 1L);
  } else {
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, request_.body.data());
  }
  curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST, request_.method.c_str());
  const long deadline_ms = std::chrono::ceil<std::chrono::milliseconds>(request_.deadline - elapsed).count();
  curl_easy_setopt(easy_, CURLOPT_TIMEOUT_MS, deadline_ms);
  curl_easy_setopt(easy_, CURLOPT_ERRORBUFFER, error_.data());
  curl_easy_setopt(easy_, CURLOPT_PRIVATE, this);
  curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, on_bytes);
  curl_easy_setopt(easy_, CURLOPT_WRITEDATA, this);
  curl_easy_setopt(easy_, CURLOPT_PREREQFUNCTION, on_sending);
  curl_easy_setopt(easy_, CURLOPT_PREREQDATA, this);
  curl_easy_setopt(easy_, CURLOPT_SOCKOPTFUNCTION, on_connecting);
  curl_easy_setopt(easy_, CURLOPT_SOCKOPTDATA, this);
  check(curl_multi_add_handle(multi_, easy_) == CURLM_OK, "libcurl accepts an idle handle");
}

void CurlTransfer::stop() {
  curl_multi_remove_handle(multi_, easy_);
  curl_easy_setopt(easy_, CURLOPT_ERRORBUFFER, nullptr);
  connection_->give_back(easy_);
}

CurlTransfer& CurlTransfer::of(CURL* easy) {
  void* transfer = nullptr;
  curl_easy_getinfo(easy, CURLINFO_PRIVATE, &transfer);
  return *static_cast<CurlTransfer*>(transfer);
}

std::size_t CurlTransfer::on_bytes(const char* bytes, std::size_t size, std::size_t count, void* transfer) {
  std::string& received = static_cast<CurlTransfer*>(transfer)->received_;
  if (received.size() > kLargestBody) return CURL_WRITEFUNC_ERROR;
  received.append(bytes, size * count);
  return size * count;
}

// Once an HTTP/2 connection takes no more requests, libcurl would make a new one for each request that waits.
int CurlTransfer::on_connecting(void* transfer, curl_socket_t /*socket*/, curlsocktype /*purpose*/) {
  auto& self = *static_cast<CurlTransfer*>(transfer);
  self.outlived_connection_ = !self.connection_->may_connect();
  return self.outlived_connection_ ? CURL_SOCKOPT_ERROR : CURL_SOCKOPT_OK;
}

// When a used connection dies without an answer, libcurl quietly sends the request again on a new one, however late.
// The answer to that second write would say nothing of the first, which may have landed.
int CurlTransfer::on_sending(void* transfer, char* /*peer*/, char* /*local*/, int /*peer_port*/, int /*local_port*/) {
  auto& self = *static_cast<CurlTransfer*>(transfer);
  self.connection_->note_connected();
  const bool again = std::exchange(self.sent_, true);
  return again && self.request_.method != "GET" ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

void CurlTransfer::mark_ended(CURLcode result) {
  result_ = request_.success_needs_no_body && status() / 100 == 2 ? CURLE_OK : result;
}

// Half the answer to a write counts as none. The answer to a read may have been handed on in part.
bool CurlTransfer::broke_unanswered() const {
  const bool unanswered = status() == 0 || request_.method != "GET";
  return result_ != CURLE_OK && failure_of(*result_, sent_) == Failure::Broken && unanswered;
}

bool CurlTransfer::resend(absl::FunctionRef<std::shared_ptr<CurlConnection>()> reconnect) {
  const Duration elapsed = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::steady_clock::now() - started_);
  if (resends_ == kMostResends || elapsed >= request_.server_timeout.value_or(request_.deadline)) return false;
  stop();
  connection_ = reconnect();
  ++resends_;
  sent_before_ |= std::exchange(sent_, false);
  outlived_connection_ = false;
  received_.clear();
  result_.reset();
  error_.front() = '\0';
  start(elapsed);
  return true;
}

int CurlTransfer::status() const {
  long code = 0;
  curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &code);
  return static_cast<int>(code);
}

std::optional<Instant> CurlTransfer::date() const {
  curl_header* header = nullptr;
  if (curl_easy_header(easy_, "Date", 0, CURLH_HEADER, -1, &header) != CURLHE_OK) return std::nullopt;
  const std::time_t seconds = curl_getdate(header->value, nullptr);
  return seconds < 0 ? std::nullopt : std::optional(Instant(std::chrono::seconds(seconds)));
}

// The header reads: 299 - "text"
std::string CurlTransfer::warning() const {
  curl_header* header = nullptr;
  if (curl_easy_header(easy_, "Warning", 0, CURLH_HEADER, -1, &header) != CURLHE_OK) return "";
  const std::string_view value = header->value;
  const std::string_view quoted = value.substr(value.find('"') + 1);
  return std::string(quoted.substr(0, quoted.rfind('"')));
}

bool CurlTransfer::has_first_bytes_to_show() const {
  return handlers_.on_first_bytes && received_.size() >= kFirstBytes && status() / 100 == 2;
}

void CurlTransfer::show_first_bytes() {
  std::exchange(handlers_.on_first_bytes, nullptr)(received_.substr(0, kFirstBytes));
}

bool CurlTransfer::has_data_to_stream() const { return handlers_.on_data && !received_.empty() && status() / 100 == 2; }

void CurlTransfer::stream_data() { handlers_.on_data(std::exchange(received_, {})); }

Response CurlTransfer::take_response() {
  const CURLcode result = result_.value_or(CURLE_FAILED_INIT);
  if (result == CURLE_OK) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(easy_, CURLINFO_RETRY_AFTER, &seconds);
    return {.status = status(),
            .body = std::move(received_),
            .retry_after = std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, kLongestRetryAfterSeconds)),
            .date = request_.wants_date ? date() : std::nullopt,
            .warning = request_.wants_warning ? warning() : "",
            .resent = sent_before_};
  }
  std::string text = error_.front() == '\0' ? curl_easy_strerror(result) : error_.data();
  if (result == CURLE_ABORTED_BY_CALLBACK || outlived_connection_) text = "the connection closed before an answer came";
  if (result == CURLE_WRITE_ERROR) text = "the answer is larger than 1 GiB";
  return {.failure = failure_of(result, sent_), .failure_text = std::move(text), .sent = sent_ || sent_before_};
}

}  // namespace alicorn::kube
