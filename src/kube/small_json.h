#pragma once

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <optional>
#include <string_view>

namespace alicorn::kube {

// A short document, read by JSON pointers. What is absent, malformed or of another type reads as empty.
class SmallJson {
 public:
  explicit SmallJson(std::string_view text) {
    boost::json::error_code ignored;
    root_ = boost::json::parse(text, ignored);
  }

  std::string_view text_at(std::string_view pointer) const {
    const boost::json::value* found = find(pointer);
    return found != nullptr && found->is_string() ? std::string_view(found->get_string()) : std::string_view();
  }

  std::optional<bool> bool_at(std::string_view pointer) const {
    const boost::json::value* found = find(pointer);
    return found != nullptr && found->is_bool() ? std::optional(found->get_bool()) : std::nullopt;
  }

  std::optional<int> int_at(std::string_view pointer) const {
    const boost::json::value* found = find(pointer);
    if (found == nullptr) return std::nullopt;
    boost::json::error_code error;
    const int number = found->to_number<int>(error);
    return error ? std::nullopt : std::optional(number);
  }

  boost::json::object object() const { return root_.is_object() ? root_.get_object() : boost::json::object(); }

 private:
  const boost::json::value* find(std::string_view pointer) const {
    boost::json::error_code ignored;
    return root_.find_pointer(pointer, ignored);
  }

  boost::json::value root_;
};

}  // namespace alicorn::kube
