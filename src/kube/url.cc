#include "kube/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fmt/core.h>
#include <netinet/in.h>

#include <memory>

namespace alicorn::kube {
namespace {

std::string take_curl_text(char* text) {
  const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
  return owned ? owned.get() : "";
}

}  // namespace

std::optional<ServerUrl> ServerUrl::parse(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_DEFAULT_SCHEME) != CURLUE_OK) return std::nullopt;
  const auto part = [&url](CURLUPart which) {
    char* found = nullptr;
    curl_url_get(url.get(), which, &found, CURLU_DEFAULT_PORT);
    return take_curl_text(found);
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  if (scheme != "https" && scheme != "http") return std::nullopt;
  std::string prefix = part(CURLUPART_PATH);
  prefix.erase(prefix.find_last_not_of('/') + 1);
  return ServerUrl{
      .tls = scheme == "https", .host = part(CURLUPART_HOST), .port = part(CURLUPART_PORT), .prefix = prefix};
}

std::string ServerUrl::text() const { return fmt::format("{}://{}:{}{}", tls ? "https" : "http", host, port, prefix); }

bool ServerUrl::is_loopback() const {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) return host.starts_with("127.");
  return host == "localhost" || host == "[::1]";
}

std::string percent_encode(std::string_view text) {
  if (text.empty()) return "";  // libcurl would take a length of 0 to mean "find the end".
  return take_curl_text(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
}

}  // namespace alicorn::kube
