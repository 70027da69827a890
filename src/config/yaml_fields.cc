#include "config/yaml_fields.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "config/spelling.h"
#include "config/yaml_scalars.h"

namespace alicorn {
namespace {

struct WantedType {
  std::string_view name;
  std::string_view fix;
};

constexpr WantedType kWantedBoolean = {"true or false", "Write true or false, without quotes."};
constexpr WantedType kWantedCount = {"a count", "Write a whole number that is not negative, without quotes."};
constexpr WantedType kWantedNumber = {"a finite number", "Write a number such as 1.5, without quotes."};

WantedType wanted_type(YamlKind kind) {
  if (kind == YamlKind::List) return {"a list", "Start each item with \"- \", or write [one, other]."};
  if (kind == YamlKind::Mapping) return {"a mapping", "Write its entries as \"key: value\", with a space."};
  return {"text", "Write one value, in quotes if it starts with a bracket."};
}

void report_type(int line, std::string_view subject, const YamlNode& found, WantedType wanted, Problems& problems) {
  const std::string actual = found.kind == YamlKind::Scalar
                                 ? fmt::format("{}{}", found.plain ? "" : "the text ", in_quotes(found.text()))
                                 : std::string(wanted_type(found.kind).name);
  problems.add(line, fmt::format("{} must be {}, but is {}.", subject, wanted.name, actual), std::string(wanted.fix));
}

void report_type(const YamlEntry& entry, WantedType wanted, Problems& problems) {
  report_type(entry.line, fmt::format("The value of {}", printable(entry.key)), *entry.value, wanted, problems);
}

template <typename Value>
Written<Value> converted(const YamlEntry* entry, std::optional<Value> (*convert)(const YamlNode&), WantedType wanted,
                         Problems& problems) {
  if (entry == nullptr) return {};
  if (const auto value = convert(*entry->value)) return {.value = *value, .line = entry->line};
  report_type(*entry, wanted, problems);
  return {};
}

// Whether the scalar is like 1042, 1e5 or 0x1f, which a tool that rewrites the file may spell differently, or like the
// amount 10G.
bool looks_like_number(const YamlNode& scalar) {
  const std::string_view text = scalar.text();
  return scalar.plain && !text.empty() && absl::ascii_isdigit(text.front()) &&
         std::ranges::all_of(text, absl::ascii_isalnum);
}

WrittenNames names_of(const std::vector<const YamlNode*>& scalars) {
  WrittenNames names;
  names.reserve(scalars.size());
  for (const YamlNode* scalar : scalars) names.push_back({.value = std::string(scalar->text()), .line = scalar->line});
  return names;
}

}  // namespace

YamlFields::YamlFields(const YamlNode& node, std::string_view subject, Keys keys, Problems& problems,
                       FixForUnknownKey fix)
    : node_(node), problems_(problems), fix_for_unknown_key_(fix) {
  if (node.kind != YamlKind::Mapping && node.kind != YamlKind::Null) {
    report_type(node.line, fmt::format("The content of {}", subject), node, wanted_type(YamlKind::Mapping), problems);
  }
  for (const YamlEntry& entry : node.entries()) {
    if (std::ranges::find(keys, entry.key) != keys.end()) continue;
    problems.add(entry.line, fmt::format("{} is not a key of {}.", in_quotes(entry.key), subject),
                 fix(entry.key, keys));
  }
}

WrittenText YamlFields::text(std::string_view key) const {
  const YamlEntry* entry = find(key, YamlKind::Scalar);
  return entry == nullptr ? WrittenText{}
                          : WrittenText{.value = std::string(entry->value->text()), .line = entry->line};
}

Written<bool> YamlFields::boolean(std::string_view key) const {
  return converted(find(key), as_boolean, kWantedBoolean, problems_);
}

Written<std::uint64_t> YamlFields::count(std::string_view key) const {
  return converted(find(key), as_count, kWantedCount, problems_);
}

WrittenNames YamlFields::names(std::string_view key) const { return names_of(items(key, YamlKind::Scalar)); }

WrittenNames YamlFields::names_with_quoted_numbers(std::string_view key) const {
  const std::vector<const YamlNode*> scalars = items(key, YamlKind::Scalar);
  for (const YamlNode* scalar : scalars) {
    if (!looks_like_number(*scalar)) continue;
    problems_.add(scalar->line,
                  fmt::format("{} in {} looks like a number or an amount.", in_quotes(scalar->text()), key),
                  "If it is a name, put it in quotes.");
  }
  return names_of(scalars);
}

WrittenMap YamlFields::texts_by_name(std::string_view key) const {
  const YamlEntry* map = find(key, YamlKind::Mapping);
  if (map == nullptr) return {};
  std::vector<std::pair<std::string, WrittenText>> texts;
  for (const YamlEntry& entry : map->value->entries()) {
    switch (entry.value->kind) {
      case YamlKind::Null: texts.emplace_back(entry.key, WrittenText{.line = entry.line}); break;
      case YamlKind::Scalar:
        texts.emplace_back(entry.key, WrittenText{std::string(entry.value->text()), entry.line});
        break;
      default: report_type(entry, wanted_type(YamlKind::Scalar), problems_);
    }
  }
  return {.value = sorted_map(std::move(texts)), .line = map->line};
}

SortedMap<Written<double>> YamlFields::numbers_by_name(std::string_view key) const {
  const YamlNode* map = mapping(key);
  if (map == nullptr) return {};
  std::vector<std::pair<std::string, Written<double>>> numbers;
  for (const YamlEntry& entry : map->entries()) {
    const YamlEntry* unless_null = entry.value->kind == YamlKind::Null ? nullptr : &entry;
    numbers.emplace_back(entry.key, converted(unless_null, as_number, kWantedNumber, problems_));
  }
  return sorted_map(std::move(numbers));
}

const YamlNode* YamlFields::mapping(std::string_view key) const {
  const YamlEntry* entry = find(key, YamlKind::Mapping);
  return entry == nullptr ? nullptr : entry->value;
}

std::vector<const YamlNode*> YamlFields::mappings(std::string_view key) const { return items(key, YamlKind::Mapping); }

YamlFields YamlFields::section(std::string_view key, Keys keys) const {
  static const YamlNode absent;
  const YamlNode* node = mapping(key);
  return {node == nullptr ? absent : *node, key, keys, problems_, fix_for_unknown_key_};
}

const YamlEntry* YamlFields::find(std::string_view key) const {
  const YamlEntry* entry = node_.find(key);
  return entry == nullptr || entry->value->kind == YamlKind::Null ? nullptr : entry;
}

const YamlEntry* YamlFields::find(std::string_view key, YamlKind kind) const {
  const YamlEntry* entry = find(key);
  if (entry == nullptr || entry->value->kind == kind) return entry;
  report_type(*entry, wanted_type(kind), problems_);
  return nullptr;
}

std::vector<const YamlNode*> YamlFields::items(std::string_view key, YamlKind kind) const {
  const YamlEntry* list = find(key, YamlKind::List);
  if (list == nullptr) return {};
  std::vector<const YamlNode*> items;
  for (const YamlNode* item : list->value->items()) {
    if (problems_.too_many()) break;
    if (item->kind == kind && kind == YamlKind::Mapping && item->entries().empty()) {
      problems_.add(item->line, fmt::format("An item of {} is empty.", key), "Fill it in, or remove it.");
    } else if (item->kind == kind) {
      items.push_back(item);
    } else if (item->kind != YamlKind::Null) {
      report_type(item->line, fmt::format("An item of {}", key), *item, wanted_type(kind), problems_);
    }
  }
  return items;
}

}  // namespace alicorn
