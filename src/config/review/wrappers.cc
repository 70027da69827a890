#include "config/review/wrappers.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "config/input_limits.h"
#include "config/load_queue_file.h"
#include "config/spelling.h"
#include "config/yaml_tree.h"

namespace alicorn {
namespace {

const YamlNode& member(const YamlNode& node, std::string_view key) {
  static const YamlNode absent;
  const YamlEntry* entry = node.find(key);
  return entry == nullptr ? absent : *entry->value;
}

bool is_manifest(const YamlNode* node) { return node->find("kind") != nullptr && node->find("partitions") == nullptr; }

bool is_helm_values(const YamlNode& node) {
  constexpr std::array kKeys = {"yunikornDefaults", "configuration",      "embedAdmissionController", "image",
                                "serviceAccount",   "admissionController"};
  return node.find("partitions") == nullptr &&
         std::ranges::any_of(kKeys, [&](const char* key) { return node.find(key) != nullptr; });
}

// Gathers the entries of one ConfigMap. If two entries have the same key, the first is kept.
class MapReader {
 public:
  explicit MapReader(Problems& errors) : errors_(errors) {}

  void add_text(std::string_view key, const YamlEntry& entry) {
    if (!is_text(entry)) return;
    const YamlNode& value = *entry.value;
    data_.emplace_back(key, value.kind == YamlKind::Null ? "" : value.text());
    places_.emplace_back(key, WrappedMap::Place{.line = value.line, .literal = value.literal});
  }

  void add_binary(const YamlEntry& entry) {
    std::string bytes;
    if (!is_text(entry)) return;
    if (!absl::Base64Unescape(std::string(entry.value->text()), &bytes)) {
      errors_.add(entry.line, fmt::format("{} is not base64.", in_quotes(entry.key)), "Encode it with base64 -w0.");
      return;
    }
    binary_.emplace_back(entry.key, std::move(bytes));
    for (const std::string_view key : {entry.key, entry.key.substr(0, entry.key.rfind('.'))}) {
      places_.emplace_back(key, WrappedMap::Place{.line = entry.line});
    }
  }

  WrappedMap take() {
    return {.content = {.data = sorted_map(std::move(data_)), .binary_data = sorted_map(std::move(binary_))},
            .places = sorted_map(std::move(places_)),
            .given = true};
  }

 private:
  bool is_text(const YamlEntry& entry) {
    if (entry.value->kind == YamlKind::Scalar || entry.value->kind == YamlKind::Null) return true;
    errors_.add(entry.line, fmt::format("{} holds YAML, but an entry of a ConfigMap is text.", in_quotes(entry.key)),
                "Put a | after the colon.");
    return false;
  }

  Problems& errors_;
  std::vector<StringMap::value_type> data_;
  std::vector<StringMap::value_type> binary_;
  std::vector<std::pair<std::string, WrappedMap::Place>> places_;
};

WrappedMap read_config_map(const YamlNode& manifest, Problems& errors) {
  MapReader reader(errors);
  for (const YamlEntry& entry : member(manifest, "binaryData").entries()) reader.add_binary(entry);
  for (const YamlEntry& entry : member(manifest, "data").entries()) reader.add_text(entry.key, entry);
  return reader.take();
}

WrappedMaps read_helm_values(const YamlNode& values, Problems& errors) {
  MapReader reader(errors);
  for (const YamlEntry& entry : member(values, "yunikornDefaults").entries()) reader.add_text(entry.key, entry);
  if (const YamlEntry* deprecated = values.find("configuration")) reader.add_text("queues.yaml", *deprecated);
  return {.defaults = reader.take()};
}

std::vector<const YamlNode*> config_maps_in(std::vector<const YamlNode*> objects) {
  for (std::size_t i = 0; i < objects.size(); ++i) {  // kubectl prints several objects as one List.
    const auto items = member(*objects[i], "items").items();
    objects.insert(objects.end(), items.begin(), items.end());
  }
  std::erase_if(objects, [](const YamlNode* object) { return member(*object, "kind").text() != "ConfigMap"; });
  return objects;
}

WrappedMaps read_manifests(const std::vector<const YamlNode*>& objects, Problems& errors, Problems& warnings) {
  const std::vector<const YamlNode*> maps = config_maps_in(objects);
  const auto name_of = [](const YamlNode* map) -> const YamlNode& { return member(member(*map, "metadata"), "name"); };
  const auto last_named = [&](std::string_view name) {
    const auto found = std::find_if(maps.rbegin(), maps.rend(), [&](auto* map) { return name_of(map).text() == name; });
    return found == maps.rend() ? nullptr : *found;
  };
  const YamlNode* defaults = last_named(kDefaultsConfigMap);
  const YamlNode* overrides = last_named(kOverridesConfigMap);
  const std::string fix = fmt::format("The scheduler reads {} and {}.", kDefaultsConfigMap, kOverridesConfigMap);
  if (defaults == nullptr && overrides == nullptr) {
    if (maps.size() == 1) {
      overrides = maps.front();
      const YamlNode& name = name_of(overrides);
      warnings.add(name.line, fmt::format("A ConfigMap named {} has no effect.", in_quotes(name.text())), fix);
    } else {
      errors.add(0, "None of these objects is a ConfigMap of the scheduler.", fix);
    }
  }
  return {.defaults = defaults == nullptr ? WrappedMap() : read_config_map(*defaults, errors),
          .overrides = overrides == nullptr ? WrappedMap() : read_config_map(*overrides, errors)};
}

}  // namespace

// Only the first document of a queue file counts, so a later one decides nothing unless the first is empty.
bool is_wrapper(std::string_view text) {
  Problems ignored;
  const auto first = read_yaml(text, ignored);
  if (!first) return false;
  if (first->root->kind != YamlKind::Null) return is_manifest(first->root) || is_helm_values(*first->root);
  const auto all = read_yaml(text, ignored, YamlDocuments::All);
  return all && std::ranges::any_of(all->later_roots, is_manifest);
}

std::size_t read_any_form(std::string_view text, Problems& problems) {
  if (!is_wrapper(text)) return read_queue_file_form(text, problems);
  const auto document = read_yaml(text, problems, YamlDocuments::All);
  if (!document) return text.size();
  std::size_t bytes = document->expanded_bytes;
  for (const YamlNode& node : document->nodes) {
    const YamlNode& block = member(node, "queues.yaml");
    if (!block.literal || bytes > kMaxFileBytes || problems.stopped_at()) continue;
    if (block.text().empty()) problems.add(block.line, "The block is empty.", "Indent its lines.");
    bytes += read_queue_file_form(with_lines_of_file(block.text(), block.line), problems);
  }
  return bytes;
}

std::string with_lines_of_file(std::string_view block, int line) {
  return std::string(static_cast<std::size_t>(line), '\n').append(block);
}

WrappedMap::Place WrappedMaps::place_of(std::string_view config_map, std::string_view key) const {
  const WrappedMap::Place* place = find_value((config_map == kDefaultsConfigMap ? defaults : overrides).places, key);
  return place == nullptr ? WrappedMap::Place() : *place;
}

std::optional<WrappedMaps> unwrap(std::string_view text, Problems& errors, Problems& warnings) {
  if (!is_wrapper(text)) return std::nullopt;
  const auto document = read_yaml(text, errors, YamlDocuments::All);
  if (!document) return WrappedMaps();
  if (!is_manifest(document->root) && is_helm_values(*document->root)) return read_helm_values(*document->root, errors);
  std::vector<const YamlNode*> objects = {document->root};
  objects.insert(objects.end(), document->later_roots.begin(), document->later_roots.end());
  return read_manifests(objects, errors, warnings);
}

}  // namespace alicorn
