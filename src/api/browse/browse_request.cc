#include "api/browse/browse_request.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <optional>
#include <utility>

#include "api/json_stream.h"
#include "api/permissions/visible_records.h"
#include "api/query.h"
#include "config/plain_values.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostSearchWords = 16;
constexpr std::size_t kUsualRows = 50;
constexpr std::size_t kMostRows = 1000;

}  // namespace

Search::Search(std::string_view text) : words_(absl::StrSplit(lower_case(text), ' ', absl::SkipEmpty())) {}

bool Search::finds(std::initializer_list<std::string_view> texts) const {
  if (words_.empty()) return true;
  const std::string all = lower_case(fmt::to_string(fmt::join(texts, " ")));
  return std::ranges::all_of(words_, [&](const std::string& word) { return all.contains(word); });
}

BrowseRequest::BrowseRequest(const http::Call& call, const Sources& sources, ViewPtr view, const Viewer& viewer,
                             const VisibleNamespaces& namespaces)
    : call_(call),
      sources_(sources),
      view_(std::move(view)),
      viewer_(viewer),
      namespaces_(namespaces),
      search_(text("search")) {}

std::optional<Record> BrowseRequest::visible(const Record& record) const {
  return visible_form(record, viewer_, namespaces_);
}

const Search& BrowseRequest::search() {
  if (search_.size() > kMostSearchWords) {
    search_ = Search("");
    refuse(http::Status::BadRequest, fmt::format("The search has more than {} words. Use fewer.", kMostSearchWords));
  }
  return search_;
}

const std::string& BrowseRequest::path_value(std::string_view name) const { return path_value_of(call_, name); }

std::string_view BrowseRequest::text(std::string_view key) const {
  const std::string* value = find_value(call_.query, key);
  return value == nullptr ? std::string_view() : *value;
}

std::string_view BrowseRequest::choice(std::string_view key, std::initializer_list<std::string_view> choices) {
  const std::string_view given = text(key);
  if (given.empty() || std::ranges::find(choices, given) != choices.end()) return given;
  refuse(http::Status::BadRequest,
         fmt::format("Unknown {} \"{}\": use one of {}.", key, given, fmt::join(choices, ", ")));
  return {};
}

std::uint64_t BrowseRequest::number(std::string_view key, std::uint64_t if_absent, std::uint64_t least,
                                    std::uint64_t most) {
  if (text(key).empty()) return if_absent;
  const std::optional<std::uint64_t> given = parse_decimal<std::uint64_t>(text(key));
  if (given && *given >= least && *given <= most) return *given;
  refuse(http::Status::BadRequest, fmt::format("Invalid {} \"{}\": give a whole number from {} {}.", key, text(key),
                                               least, most == UINT64_MAX ? "up" : fmt::format("to {}", most)));
  return if_absent;
}

std::size_t BrowseRequest::limit() { return number("limit", kUsualRows, 1, kMostRows); }

json::object BrowseRequest::page_of(std::size_t total, json::array items) {
  return Fields().always("total", total).always("items", std::move(items)).take();
}

json::object BrowseRequest::refuse(http::Status status, std::string message) {
  status_ = status;
  error_ = std::move(message);
  return {};
}

http::Response BrowseRequest::reply(json::object answer) const {
  return status_ == http::Status::Ok ? json_response(json::value(std::move(answer))) : error_response(status_, error_);
}

}  // namespace alicorn::api::browse
