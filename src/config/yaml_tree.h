#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "config/problems.h"

// YAML as a tree with line numbers, and with aliases and merges resolved. It knows nothing of queues.
namespace alicorn {

struct YamlNode;

struct YamlEntry {
  std::string_view key;
  int line = 0;
  const YamlNode* value = nullptr;
};

enum class YamlKind : std::uint8_t { Null, Scalar, List, Mapping };

// Kept small, since a file may have a node for every two bytes.
struct YamlNode {
  YamlKind kind = YamlKind::Null;
  bool plain = false;    // Not quoted, so it may be a number or a boolean.
  bool literal = false;  // After a |, so its lines are those of the file from the next one on.
  int line = 1;
  const void* content = nullptr;  // `size` characters, items or entries, by its kind. The document owns them.
  std::size_t size = 0;

  // Each is empty in a node of another kind.
  std::string_view text() const;
  std::span<const YamlNode* const> items() const;
  std::span<const YamlEntry> entries() const;  // In file order and then merged ones, each key once.

  // Null if the key is absent.
  const YamlEntry* find(std::string_view key) const;
};

struct YamlDocument {
  const YamlNode* root = nullptr;
  std::vector<const YamlNode*> later_roots;
  std::deque<YamlNode> nodes;  // An alias shares its anchor's node.
  std::pmr::monotonic_buffer_resource contents;
};

enum class YamlDocuments : std::uint8_t { First, All };

// The result is null if the text is malformed, too large or too deep. Lesser faults, such as
// a repeated key, are reported and left out of the tree.
std::unique_ptr<const YamlDocument> read_yaml(std::string_view text, Problems& problems,
                                              YamlDocuments wanted = YamlDocuments::First);

}  // namespace alicorn
