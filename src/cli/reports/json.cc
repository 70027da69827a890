#include "cli/reports/json.h"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstddef>

#include "base/escape_controls.h"
#include "config/input_limits.h"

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

Json Json::parse(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = static_cast<std::size_t>(kMaxYamlDepth);  // The queue tree nests as it does in its file.
  boost::json::error_code error;
  JsonValue value = boost::json::parse(text, error, {}, options);
  return error ? Json() : Json(std::make_shared<const JsonValue>(std::move(value)));
}

Json Json::of_text(std::string_view text) { return Json(std::make_shared<const JsonValue>(boost::json::string(text))); }

Json Json::of_bool(bool truth) { return Json(std::make_shared<const JsonValue>(truth)); }

Json Json::of_integer(std::int64_t number) { return Json(std::make_shared<const JsonValue>(number)); }

Json Json::of_number(double number) { return Json(std::make_shared<const JsonValue>(number)); }

Json Json::of_resources(const ResourceMap& amounts) {
  boost::json::object object;
  for (const auto& [resource, amount] : amounts) object.emplace(resource, amount);
  return Json(std::make_shared<const JsonValue>(std::move(object)));
}

Json Json::of_items(const std::vector<Json>& items) {
  boost::json::array array;
  for (const Json& item : items) {
    if (item.present()) array.push_back(*item.value_);
  }
  return Json(std::make_shared<const JsonValue>(std::move(array)));
}

Json Json::of_members(const Members& members) {
  boost::json::object object;
  for (const auto& [key, member] : members) {
    if (member.present()) object.emplace(key, *member.value_);
  }
  return Json(std::make_shared<const JsonValue>(std::move(object)));
}

Json Json::part(const JsonValue* value) const { return Json(std::shared_ptr<const JsonValue>(value_, value)); }

bool Json::present() const { return value_ != nullptr && !value_->is_null(); }

bool Json::is_list() const { return present() && value_->is_array(); }

Json Json::operator[](std::string_view key) const {
  return present() && value_->is_object() ? part(value_->get_object().if_contains(key)) : Json();
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  if (!is_list()) return all;
  all.reserve(value_->get_array().size());
  for (const JsonValue& item : value_->get_array()) all.push_back(part(&item));
  return all;
}

Json::Members Json::members() const {
  Members all;
  if (!present() || !value_->is_object()) return all;
  all.reserve(value_->get_object().size());
  for (const auto& member : value_->get_object()) all.emplace_back(std::string(member.key()), part(&member.value()));
  return all;
}

std::string Json::text() const {
  return present() && value_->is_string() ? std::string(std::string_view(value_->get_string())) : "";
}

std::int64_t Json::integer() const { return present() && value_->is_int64() ? value_->get_int64() : 0; }

double Json::number() const { return present() && value_->is_number() ? value_->to_number<double>() : 0; }

bool Json::is_true() const { return present() && value_->is_bool() && value_->get_bool(); }

ResourceMap Json::resources() const {
  ResourceMap amounts;
  for (const auto& [resource, amount] : members()) amounts[resource] = amount.integer();
  return amounts;
}

std::string Json::on_one_line() const {
  return (present() ? escape_controls_in_json(boost::json::serialize(*value_)) : "null") + '\n';
}

std::string Json::indented() const {
  if (!present()) return on_one_line();
  std::string text;
  append_indented(*value_, "\n", text);
  return text + '\n';
}

}  // namespace alicorn::cli
