#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/resource_map.h"

namespace boost::json {
class value;  // NOLINT(readability-identifier-naming)
}

namespace alicorn::cli {

// A part of a reply. What is absent or of another type reads as empty, as the routes leave out what is empty.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json() = default;
  // Absent if the text is not JSON.
  static Json parse(std::string_view text);
  static Json of_text(std::string_view text);
  static Json of_bool(bool truth);
  static Json of_integer(std::int64_t number);
  static Json of_number(double number);
  static Json of_resources(const ResourceMap& amounts);
  static Json of_items(const std::vector<Json>& items);
  // Leaves out those that are absent.
  static Json of_members(const Members& members);

  bool present() const;
  bool is_list() const;
  Json operator[](std::string_view key) const;
  std::vector<Json> items() const;
  Members members() const;

  std::string text() const;
  std::int64_t integer() const;
  double number() const;
  bool is_true() const;
  ResourceMap resources() const;

  // Both are safe on a terminal, and end in a line end.
  std::string on_one_line() const;
  std::string indented() const;

 private:
  explicit Json(std::shared_ptr<const boost::json::value> value) : value_(std::move(value)) {}
  Json part(const boost::json::value* value) const;

  std::shared_ptr<const boost::json::value> value_;
};

}  // namespace alicorn::cli
