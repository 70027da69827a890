#include "kube/status.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include "json/document.h"

namespace alicorn::kube {
namespace {

constexpr std::size_t kLongestDescription = 600;
constexpr int kInternalServerError = 500;

std::string_view shorten(std::string_view text) {
  if (text.size() <= kLongestDescription) return text;
  std::size_t end = kLongestDescription;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;  // Keep a character whole.
  return text.substr(0, end);
}

}  // namespace

std::string describe(const Response& response) {
  if (response.failure != Failure::None) return response.failure_text;
  const JsonDocument json(response.body);
  const std::string_view message = json["message"].text();
  std::string words(shorten(message.empty() ? response.body : message));
  absl::StripAsciiWhitespace(&words);
  return fmt::format("HTTP {}{}{}", response.status, words.empty() ? "" : ": ", words);
}

bool version_is_unusable(const Response& response) {
  if (response.status == status::kGone) return true;
  return response.server_error() &&
         JsonDocument(response.body)["details"]["causes"].first_item()["reason"].text() == "ResourceVersionTooLarge";
}

bool already_exists(const Response& response) {
  return JsonDocument(response.body)["reason"].text() == "AlreadyExists";
}

Response response_from_status(std::string status_json) {
  const JsonDocument json(status_json);
  const int code = json["code"].int32().value_or(0);
  return {.status = code / 100 == 4 || code / 100 == 5 ? code : kInternalServerError,
          .body = std::move(status_json),
          .retry_after = std::chrono::seconds(std::max(0, json["details"]["retryAfterSeconds"].int32().value_or(0)))};
}

}  // namespace alicorn::kube
