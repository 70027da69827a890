#include "cli/reports/json_text.h"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <utility>

#include "base/escape_controls.h"

namespace alicorn::cli {
namespace {

using JsonValue = boost::json::value;

void append_indented(const JsonValue& value, const std::string& margin, std::string& out) {
  const std::string inner = margin + "  ";
  if (value.is_object() && !value.get_object().empty()) {
    char before = '{';
    for (const auto& member : value.get_object()) {
      out += std::exchange(before, ',') + inner + escape_controls_in_json(boost::json::serialize(member.key())) + ": ";
      append_indented(member.value(), inner, out);
    }
    out += margin + '}';
  } else if (value.is_array() && !value.get_array().empty()) {
    char before = '[';
    for (const JsonValue& item : value.get_array()) {
      out += std::exchange(before, ',') + inner;
      append_indented(item, inner, out);
    }
    out += margin + ']';
  } else if (value.is_double()) {
    out += fmt::format("{}", value.get_double());  // Boost would spell 1.5 as 1.5E0.
  } else {
    out += escape_controls_in_json(boost::json::serialize(value));
  }
}

}  // namespace

std::string json_on_one_line(const JsonValue& value) {
  return escape_controls_in_json(boost::json::serialize(value)) + '\n';
}

std::string indented_json(const JsonValue& value) {
  std::string text;
  append_indented(value, "\n", text);
  return text + '\n';
}

}  // namespace alicorn::cli
