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

// A node is kept small, since a file may have one for every two bytes.
struct YamlNode {
  YamlKind kind = YamlKind::Null;
  bool plain = false;    // The scalar is not quoted, so it may be a number or a boolean.
  bool literal = false;  // The scalar follows a |, so its text is the file's own from the next line on.
  int line = 1;
  const void* content = nullptr;  // `size` characters, items or entries, by its kind. The document owns them.
  std::size_t size = 0;

  // Each of these returns an empty result for a node of another kind.
  std::string_view text() const;
  std::span<const YamlNode* const> items() const;
  std::span<const YamlEntry> entries() const;  // Own entries in file order, then merged ones. Keys are unique.

  // Returns null if the key is absent.
  const YamlEntry* find(std::string_view key) const;
};

struct YamlDocument {
  const YamlNode* root = nullptr;
  std::vector<const YamlNode*> later_roots;
  int ignored_from_line = 0;       // Where text begins that `YamlDocuments::First` has left unread, if there is any.
  std::size_t expanded_bytes = 0;  // The size of the text with its aliases written out.
  std::deque<YamlNode> nodes;      // An alias shares its anchor's node.
  std::pmr::monotonic_buffer_resource contents;
};

// A document ends early at a line that is indented less than its first. `First` then ignores the rest, as YuniKorn
// does.
enum class YamlDocuments : std::uint8_t { First, FirstToItsEnd, All };

// The result is null if the text is malformed, too large or too deep. Lesser faults, such as
// a repeated key, are reported and left out of the tree.
std::unique_ptr<const YamlDocument> read_yaml(std::string_view text, Problems& problems,
                                              YamlDocuments wanted = YamlDocuments::First);

}  // namespace alicorn
