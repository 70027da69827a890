#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/browse/sources.h"
#include "api/json.h"
#include "api/permissions/viewer.h"
#include "http/router.h"

namespace alicorn::api::browse {

// A search matches a row if each of its words occurs in one of the row's texts, ignoring case.
class Search {
 public:
  explicit Search(std::string_view text);

  std::size_t size() const { return words_.size(); }
  bool empty() const { return words_.empty(); }
  const std::vector<std::string>& words() const { return words_; }  // In lower case.
  bool finds(std::initializer_list<std::string_view> texts) const;

 private:
  std::vector<std::string> words_;
};

// One call of a browse route, and the view that answers it. An invalid parameter reads as its default, and records an
// error that replaces the answer.
class BrowseRequest {
 public:
  BrowseRequest(const http::Call& call, const Sources& sources, ViewPtr view, const Viewer& viewer,
                const VisibleNamespaces& namespaces);

  const Sources& sources() const { return sources_; }
  const Viewer& viewer() const { return viewer_; }
  // The view holds only what the viewer may see. The sources are not filtered.
  const ClusterView& view() const { return *view_; }
  std::optional<Record> visible(const Record& record) const;
  const std::string& path_value(std::string_view name) const;
  const StringMap& query() const { return call_.query; }
  const Search& search();

  // Returns an empty string if the query lacks the parameter.
  std::string_view text(std::string_view key) const;
  std::string_view choice(std::string_view key, std::initializer_list<std::string_view> choices);
  std::uint64_t number(std::string_view key, std::uint64_t if_absent, std::uint64_t least, std::uint64_t most);
  std::size_t limit();

  // Sorts only as many rows as the page needs.
  template <typename Row, typename Before, typename Write>
  json::object sorted_page(std::vector<Row> rows, Before before, const Write& write) {
    const std::span<Row> shown = window(rows);
    std::ranges::partial_sort(rows, rows.begin() + (shown.data() - rows.data()) + std::ssize(shown), before);
    return page_of(rows.size(), each_part(shown, write));
  }

  template <typename Row, typename Write>
  json::object page(std::vector<Row> rows, const Write& write) {
    return page_of(rows.size(), each_part(window(rows), write));
  }

  // Records an error as the reply. It returns an empty object, so that a route can write `return refuse(...)`.
  json::object refuse(http::Status status, std::string message);
  http::Response reply(json::object answer) const;

 private:
  template <typename Row>
  std::span<Row> window(std::vector<Row>& rows) {
    const std::size_t offset = std::min<std::size_t>(number("offset", 0, 0, UINT64_MAX), rows.size());
    return std::span(rows).subspan(offset, std::min(limit(), rows.size() - offset));
  }
  static json::object page_of(std::size_t total, json::array items);

  const http::Call& call_;
  const Sources& sources_;
  ViewPtr view_;
  const Viewer& viewer_;
  const VisibleNamespaces& namespaces_;
  Search search_;
  http::Status status_ = http::Status::Ok;
  std::string error_;
};

}  // namespace alicorn::api::browse
