#include "http/router.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "http/text.h"

namespace alicorn::http {
namespace {

using Segments = std::vector<std::string_view>;

bool is_variable(std::string_view segment) { return segment.starts_with('{'); }

constexpr std::string_view kRestMark = "...}";

// Splits the path. If the pattern ends in "{name...}", the last segment is all the rest of the path.
Segments segments_for(const Segments& pattern, std::string_view path) {
  Segments segments = split(path, '/');
  if (pattern.back().ends_with(kRestMark) && segments.size() > pattern.size()) {
    segments.resize(pattern.size() - 1);
    for (const std::string_view segment : segments) path.remove_prefix(segment.size() + 1);
    segments.push_back(path);
  }
  return segments;
}

template <typename Equal>
bool matches(const Segments& pattern, const Segments& path, Equal equal) {
  return std::ranges::equal(pattern, path, [&](std::string_view wanted, std::string_view given) {
    return is_variable(wanted) ? !given.empty() : equal(wanted, given);
  });
}

StringMap variables_of(const Segments& pattern, const Segments& path) {
  StringMap variables;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (is_variable(pattern[i]))
      variables[std::string(pattern[i].substr(1, pattern[i].find_first_of(".}") - 1))] = path[i];
  }
  return variables;
}

// A pair with a malformed escape is left out.
StringMap parse_query(std::string_view query) {
  std::vector<StringMap::value_type> entries;
  for (const std::string_view pair : split(query, '&')) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    auto key = percent_decode(pair.substr(0, equals), Plus::IsSpace);
    auto value = percent_decode(pair.substr(std::min(equals + 1, pair.size())), Plus::IsSpace);
    if (key && value) entries.emplace_back(std::move(*key), std::move(*value));
  }
  return sorted_map(std::move(entries));
}

// Removes empty segments, "." and "..", but keeps the empty segment before the leading slash.
Segments tidy(const Segments& path) {
  Segments kept = {""};
  for (const std::string_view segment : path) {
    if (segment == "..") {
      if (kept.size() > 1) kept.pop_back();
    } else if (!segment.empty() && segment != ".") {
      kept.push_back(segment);
    }
  }
  return kept;
}

void add_headers(Response& response, const Headers& headers) {
  response.headers.insert(response.headers.end(), headers.begin(), headers.end());
}

}  // namespace

void RouteMatcher::add(std::string method, std::string pattern, Headers headers) {
  routes_.push_back({std::move(method), std::move(pattern), std::move(headers)});
}

Response RouteMatcher::answer(const Request& request, const Dispatch& dispatch) const {
  const std::string_view target = request.target;
  const std::size_t mark = std::min(target.find('?'), target.size());
  const std::string_view query = target.substr(std::min(mark + 1, target.size()));
  const std::optional<std::string> path = percent_decode(target.substr(0, mark), Plus::IsItself);
  if (!path) return text_response(Status::BadRequest, "The path has a malformed escape. Write a percent sign as %25.");

  if (auto response = match(request, *path, query, dispatch)) return std::move(*response);
  if (auto response = redirect(request, *path, query)) return std::move(*response);
  return text_response(Status::NotFound, "404 page not found");
}

std::optional<Response> RouteMatcher::match(const Request& request, std::string_view path, std::string_view query,
                                            const Dispatch& dispatch) const {
  std::set<std::string_view> allowed = {"OPTIONS"};
  const Entry* on_path = nullptr;
  for (const Entry& route : routes_) {
    const Segments pattern = split(route.pattern, '/');
    const Segments segments = segments_for(pattern, path);
    if (!matches(pattern, segments, std::equal_to{})) continue;
    if (route.method == request.method) {
      Response response =
          dispatch(&route - routes_.data(), {request, variables_of(pattern, segments), parse_query(query)});
      add_headers(response, route.headers);
      return response;
    }
    allowed.insert(route.method);
    on_path = &route;
  }
  if (on_path == nullptr) return std::nullopt;

  Response response = request.method == "OPTIONS" ? Response{.headers = on_path->headers}
                                                  : text_response(Status::MethodNotAllowed, "Method Not Allowed");
  response.headers.emplace_back("Allow", fmt::to_string(fmt::join(allowed, ", ")));
  return response;
}

std::optional<Response> RouteMatcher::redirect(const Request& request, std::string_view path,
                                               std::string_view query) const {
  const Segments segments = tidy(split(path, '/'));
  for (const Entry& route : routes_) {
    const Segments pattern = split(route.pattern, '/');
    if (route.method != request.method || !matches(pattern, segments, equal_ignoring_case)) continue;
    std::string location;
    for (std::size_t i = 1; i < pattern.size(); ++i) {
      location += '/';
      location += percent_encode_segment(is_variable(pattern[i]) ? segments[i] : pattern[i]);
    }
    if (!query.empty()) location.append("?").append(query);
    return Response{.status = request.method == "GET" ? Status::MovedPermanently : Status::TemporaryRedirect,
                    .headers = {{"Location", location}}};
  }
  return std::nullopt;
}

}  // namespace alicorn::http
