#include "kube/yaml_view.h"

#include <absl/strings/ascii.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cmath>
#include <cstdint>

#include "config/yaml_scalars.h"

namespace alicorn::kube {
namespace {

boost::json::value scalar_to_json(const YamlNode& node) {
  if (const auto truth = as_boolean(node); truth && node.plain) return *truth;
  const auto number = as_number(node);
  if (!number) return boost::json::string(node.text());
  // A double is written as 2E0, which Go does not read into an integer.
  if (*number != std::trunc(*number) || *number < -0x1p63) return *number;
  if (*number < 0) return static_cast<std::int64_t>(*number);
  if (const auto count = as_count(node)) return *count;
  return *number;
}

boost::json::value node_to_json(const YamlNode& node) {
  if (node.kind == YamlKind::Scalar) return scalar_to_json(node);
  boost::json::value json;
  if (node.kind == YamlKind::List) {
    boost::json::array& items = json.emplace_array();
    for (const YamlNode* item : node.items()) items.push_back(node_to_json(*item));
  } else if (node.kind == YamlKind::Mapping) {
    boost::json::object& fields = json.emplace_object();
    for (const YamlEntry& entry : node.entries()) fields[entry.key] = node_to_json(*entry.value);
  }
  return json;
}

}  // namespace

bool YamlView::is_set() const { return node_->kind == YamlKind::List || is_mapping() || !text().empty(); }

bool YamlView::is_true() const {
  const std::string word = absl::AsciiStrToLower(text());
  return word == "true" || word == "yes" || word == "y" || word == "on";  // kubectl reads YAML 1.1.
}

std::string YamlView::json() const { return is_set() ? boost::json::serialize(node_to_json(*node_)) : ""; }

YamlView YamlView::operator[](std::string_view key) const {
  static const YamlNode absent;
  const YamlEntry* entry = node_->find(key);
  return YamlView(entry == nullptr ? absent : *entry->value);
}

std::vector<YamlView> YamlView::items() const {
  std::vector<YamlView> items;
  items.reserve(node_->items().size());
  for (const YamlNode* item : node_->items()) items.emplace_back(*item);
  return items;
}

std::vector<std::pair<std::string, YamlView>> YamlView::entries() const {
  std::vector<std::pair<std::string, YamlView>> entries;
  entries.reserve(node_->entries().size());
  for (const YamlEntry& entry : node_->entries()) entries.emplace_back(entry.key, YamlView(*entry.value));
  return entries;
}

}  // namespace alicorn::kube
