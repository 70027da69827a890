#include "config/yaml_tree.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "config/input_limits.h"
#include "config/spelling.h"
#include "config/yaml_events.h"

namespace alicorn {
namespace {

// A node, and how large and deep it would be with its aliases written out.
struct Subtree {
  const YamlNode* node = nullptr;
  std::size_t bytes = 2;  // Even an empty node takes some punctuation.
  int height = 0;

  void include(const Subtree& child) {
    bytes += child.bytes;
    height = std::max(height, child.height + 1);
  }
};

// Each read starts on a node's first event and ends on its last. It returns nullopt if reading cannot go on.
class YamlTreeReader {
 public:
  YamlTreeReader(std::string_view text, Problems& problems)
      : events_(text), problems_(problems), expanded_bytes_(text.size()) {}

  std::unique_ptr<const YamlDocument> read_document(YamlDocuments wanted) && {
    // Skips the start of the stream, and stops at the start of the document.
    if (!advance() || !advance()) return nullptr;
    if (events_.type() == YAML_STREAM_END_EVENT) {
      document_->root = &document_->nodes.emplace_back();
      return std::move(document_);
    }
    document_->root = read_root();
    if (document_->root == nullptr) return nullptr;
    if (wanted == YamlDocuments::First) document_->ignored_from_line = line_of_rest();
    if (wanted == YamlDocuments::FirstToItsEnd && !advance()) return nullptr;
    while (wanted == YamlDocuments::All) {
      if (!advance()) return nullptr;
      if (events_.type() == YAML_STREAM_END_EVENT) break;
      if (document_->later_roots.emplace_back(read_root()) == nullptr) return nullptr;
    }
    document_->expanded_bytes = expanded_bytes_;
    return std::move(document_);
  }

 private:
  using KeyLines = absl::flat_hash_map<std::string_view, int>;

  bool advance() { return events_.advance(problems_); }

  template <typename Content>
  void store(const Content& content, YamlNode& node) {
    if (content.empty()) return;
    auto* copy =
        std::pmr::polymorphic_allocator<typename Content::value_type>(&document_->contents).allocate(content.size());
    std::uninitialized_copy(content.begin(), content.end(), copy);
    node.content = static_cast<const void*>(copy);
    node.size = content.size();
  }

  // Empty documents, as after a closing "---", are no text.
  int line_of_rest() {
    Problems malformed;
    while (events_.advance(malformed) && events_.type() != YAML_STREAM_END_EVENT) {
      const bool is_border = events_.type() == YAML_DOCUMENT_START_EVENT || events_.type() == YAML_DOCUMENT_END_EVENT;
      if (!is_border && (events_.type() != YAML_SCALAR_EVENT || !events_.scalar().empty())) return events_.line();
    }
    return malformed.stopped_at().value_or(0);
  }

  const YamlNode* read_root() {
    const auto root = advance() ? read_node(0) : std::nullopt;
    return root && advance() ? root->node : nullptr;
  }

  std::optional<Subtree> read_node(int depth) {
    if (depth > kMaxYamlDepth) return too_deep();
    if (events_.type() == YAML_ALIAS_EVENT) return read_alias(depth);

    const std::string anchor(events_.anchor());
    if (!anchor.empty()) anchors_.erase(anchor);  // This keeps a node from containing itself.
    YamlNode& node = document_->nodes.emplace_back();
    node.line = events_.line();
    std::optional<Subtree> read;
    switch (events_.type()) {
      case YAML_SEQUENCE_START_EVENT: read = read_list(node, depth); break;
      case YAML_MAPPING_START_EVENT: read = read_mapping(node, depth); break;
      default: read = read_scalar(node);
    }
    // A nested anchor of the same name is later, and wins.
    if (read && !anchor.empty()) anchors_.try_emplace(anchor, *read);
    return read;
  }

  std::optional<Subtree> read_alias(int depth) {
    const auto anchor = anchors_.find(std::string(events_.anchor()));
    if (anchor == anchors_.end()) {
      return stop(fmt::format("The alias *{} has no complete anchor before it.", printable(events_.anchor())),
                  "Define the anchor first, or put the value in quotes if it is text.", events_.line());
    }
    if (depth + anchor->second.height > kMaxYamlDepth) return too_deep();
    expanded_bytes_ += anchor->second.bytes;
    if (expanded_bytes_ > kMaxFileBytes) {
      return stop(
          fmt::format("With its aliases written out, the file is larger than {} MiB.", kMaxFileBytes / kMebibyte),
          "Use fewer aliases, or smaller anchors.");
    }
    return anchor->second;
  }

  Subtree read_scalar(YamlNode& node) {
    const std::string_view text = events_.scalar();
    store(text, node);
    node.literal = events_.scalar_is_literal();
    node.plain = events_.scalar_is_plain();
    const bool spells_null = text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
    node.kind = node.plain && spells_null ? YamlKind::Null : YamlKind::Scalar;
    Subtree tree{.node = &node};
    tree.bytes += text.size();
    return tree;
  }

  std::optional<Subtree> read_list(YamlNode& node, int depth) {
    node.kind = YamlKind::List;
    Subtree tree{.node = &node};
    std::vector<const YamlNode*> items;
    while (advance()) {
      if (events_.type() == YAML_SEQUENCE_END_EVENT) {
        store(items, node);
        return tree;
      }
      const auto item = read_node(depth + 1);
      if (!item) break;
      tree.include(*item);
      items.push_back(item->node);
    }
    return std::nullopt;
  }

  std::optional<Subtree> read_mapping(YamlNode& node, int depth) {
    node.kind = YamlKind::Mapping;
    Subtree tree{.node = &node};
    std::vector<YamlEntry> entries;
    KeyLines keys;
    std::optional<YamlEntry> merge;
    while (advance()) {
      if (events_.type() == YAML_MAPPING_END_EVENT) {
        if (merge) merge_into(entries, keys, *merge);
        store(entries, node);
        return tree;
      }
      const int line = events_.line();
      const auto key = read_node(depth + 1);
      const auto value = key && advance() ? read_node(depth + 1) : std::nullopt;
      if (!key || !value) break;
      tree.include(*key);
      tree.include(*value);
      if (!accept_key(*key->node, line, keys)) continue;
      const YamlEntry entry{.key = key->node->text(), .line = line, .value = value->node};
      if (key->node->plain && entry.key == "<<") {
        merge = entry;
      } else {
        entries.push_back(entry);
      }
    }
    return std::nullopt;
  }

  bool accept_key(const YamlNode& key, int line, KeyLines& keys) {
    if (key.kind == YamlKind::List || key.kind == YamlKind::Mapping) {
      problems_.add(line, "A list or mapping is used as a key.",
                    "Use a name as the key. If this is a template such as {{ name }}, render it first.");
      return false;
    }
    const auto [first, is_new] = keys.try_emplace(key.text(), line);
    if (!is_new) {
      problems_.add(line, fmt::format("The key {} is already set on line {}.", in_quotes(key.text()), first->second),
                    "Remove one of them, or add the missing \"- \" if a new list item starts here.");
    }
    return is_new;
  }

  // The mapping's own keys win, and then those of earlier sources.
  void merge_into(std::vector<YamlEntry>& entries, KeyLines& keys, const YamlEntry& merge) {
    const bool several = merge.value->kind == YamlKind::List;
    for (const YamlNode* source : several ? merge.value->items() : std::span(&merge.value, 1)) {
      if (source->kind != YamlKind::Mapping) {
        problems_.add(merge.line, "Only mappings can be merged with <<.", "Write <<: *anchor, or <<: [*one, *other].");
      }
      for (const YamlEntry& entry : source->entries()) {
        if (keys.try_emplace(entry.key, entry.line).second) entries.push_back(entry);
      }
    }
  }

  std::nullopt_t too_deep() {
    return stop("The file is nested too deeply.", fmt::format("Keep it within {} levels.", kMaxLevels));
  }

  std::nullopt_t stop(std::string cause, std::string fix, int noticed_at = Problems::kPastALimit) {
    problems_.stop({events_.line(), std::move(cause), std::move(fix)}, noticed_at);
    return std::nullopt;
  }

  YamlEvents events_;
  Problems& problems_;
  std::size_t expanded_bytes_;
  absl::flat_hash_map<std::string, Subtree> anchors_;
  std::unique_ptr<YamlDocument> document_ = std::make_unique<YamlDocument>();
};

}  // namespace

std::string_view YamlNode::text() const {
  if (kind == YamlKind::List || kind == YamlKind::Mapping || size == 0) return "";
  return {static_cast<const char*>(content), size};
}

std::span<const YamlNode* const> YamlNode::items() const {
  if (kind != YamlKind::List) return {};
  return {static_cast<const YamlNode* const*>(content), size};
}

std::span<const YamlEntry> YamlNode::entries() const {
  if (kind != YamlKind::Mapping) return {};
  return {static_cast<const YamlEntry*>(content), size};
}

const YamlEntry* YamlNode::find(std::string_view key) const {
  const auto found = std::ranges::find(entries(), key, &YamlEntry::key);
  return found == entries().end() ? nullptr : &*found;
}

std::unique_ptr<const YamlDocument> read_yaml(std::string_view text, Problems& problems, YamlDocuments wanted) {
  if (text.size() > kMaxFileBytes) {
    problems.add(0, fmt::format("The file is larger than {} MiB.", kMaxFileBytes / kMebibyte),
                 "Check that it is the right file, or shorten it.");
    return nullptr;
  }
  return YamlTreeReader(text, problems).read_document(wanted);
}

}  // namespace alicorn
