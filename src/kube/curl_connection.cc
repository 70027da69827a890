#include "kube/curl_connection.h"

#include <fmt/core.h>

#include <utility>

#include "base/check.h"

namespace alicorn::kube {
namespace {

constexpr long kConnectTimeoutSeconds = 10;
// With the kernel's usual nine probes, a vanished peer is noticed within a minute.
constexpr long kKeepAliveIdleSeconds = 15;
constexpr long kKeepAliveIntervalSeconds = 5;
// The API server closes an idle connection after 90 s, and load balancers often after 60. A write must not race that.
constexpr long kLongestIdleSeconds = 50;

void set_blob(CURL* easy, CURLoption option, std::string& text) {
  curl_blob blob = {.data = text.data(), .len = text.size(), .flags = CURL_BLOB_NOCOPY};
  curl_easy_setopt(easy, option, &blob);
}

}  // namespace

CurlConnection::CurlConnection(Endpoint endpoint, const Credentials& credentials)
    : endpoint_(std::move(endpoint)),
      server_(ServerUrl::parse(endpoint_.server).value_or(ServerUrl{})),
      base_url_(endpoint_.server),
      certificate_(credentials.certificate),
      key_(credentials.key),
      cache_(curl_share_init()) {
  check(cache_ != nullptr, "libcurl makes a connection cache");
  curl_share_setopt(cache_, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
  if (server_.tls && !endpoint_.tls_server_name.empty()) {
    // libcurl announces and verifies the name in the URL, so the real address has to go in separately.
    ServerUrl named = server_;
    named.host = endpoint_.tls_server_name;
    base_url_ = named.text();
    connect_to_.add(fmt::format("::{}:{}", server_.host, server_.port));
  }
}

CurlConnection::~CurlConnection() {
  for (CURL* easy : idle_) curl_easy_cleanup(easy);
  curl_share_cleanup(cache_);
}

bool CurlConnection::presents(const Credentials& credentials) const {
  return credentials.certificate == certificate_ && credentials.key == key_;
}

std::string CurlConnection::url_of(const std::string& path, const Query& query) const {
  std::string url = base_url_ + path;
  char separator = '?';
  for (const auto& [name, value] : query) {
    url += fmt::format("{}{}={}", std::exchange(separator, '&'), name, percent_encode(value));
  }
  return url;
}

CurlList CurlConnection::headers_of(const Request& request, const Credentials& credentials) const {
  CurlList headers;
  headers.add(fmt::format("Accept: {}", request.accept));
  if (connect_to_.get() != nullptr) headers.add(fmt::format("Host: {}:{}", server_.host, server_.port));
  if (!request.content_type.empty()) headers.add("Content-Type: " + request.content_type);
  for (const auto& [name, value] : credentials.headers) headers.add(fmt::format("{}: {}", name, value));
  return headers;
}

CURL* CurlConnection::borrow() {
  if (!idle_.empty()) {
    CURL* easy = idle_.back();
    idle_.pop_back();
    return easy;
  }
  CURL* easy = curl_easy_init();
  check(easy != nullptr, "libcurl makes a handle");
  curl_easy_setopt(easy, CURLOPT_SHARE, cache_);
  curl_easy_setopt(easy, CURLOPT_PIPEWAIT, 1L);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // Never wait for a name look-up that is no longer wanted.
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "alicorn");
  set_route(easy);
  set_tls(easy);
  return easy;
}

void CurlConnection::give_back(CURL* easy) { idle_.push_back(easy); }

void CurlConnection::set_route(CURL* easy) const {
  curl_easy_setopt(easy, CURLOPT_CONNECT_TO, connect_to_.get());
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, kConnectTimeoutSeconds);
  curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN, kLongestIdleSeconds);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPIDLE, kKeepAliveIdleSeconds);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPINTVL, kKeepAliveIntervalSeconds);
  if (!endpoint_.proxy_url.empty()) {
    curl_easy_setopt(easy, CURLOPT_PROXY, endpoint_.proxy_url.c_str());
    curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
  } else if (server_.is_loopback()) {
    curl_easy_setopt(easy, CURLOPT_PROXY, "");  // As in kubectl, HTTPS_PROXY does not apply to loopback.
  }
}

void CurlConnection::set_tls(CURL* easy) {
  curl_easy_setopt(easy, CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
  // A resumed TLS session would keep the client certificate that it began with.
  curl_easy_setopt(easy, CURLOPT_SSL_SESSIONID_CACHE, 0L);
  if (endpoint_.insecure) {
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
  }
  if (!endpoint_.certificate_authority.empty()) {
    set_blob(easy, CURLOPT_CAINFO_BLOB, endpoint_.certificate_authority);
    // Without this, the system's roots would be trusted too.
    curl_easy_setopt(easy, CURLOPT_CAINFO, nullptr);
    curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
  }
  if (!certificate_.empty()) {
    set_blob(easy, CURLOPT_SSLCERT_BLOB, certificate_);
    set_blob(easy, CURLOPT_SSLKEY_BLOB, key_);
  }
}

}  // namespace alicorn::kube
