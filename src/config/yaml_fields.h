#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/problems.h"
#include "config/spelling.h"
#include "config/written_file.h"
#include "config/yaml_tree.h"

namespace alicorn {

// Typed access to a mapping with known keys. An unknown key or a value of the wrong type is reported, and then reads as
// not set, as a null does.
class YamlFields {
 public:
  using Keys = std::initializer_list<std::string_view>;
  using FixForUnknownKey = std::string (*)(std::string_view key, std::span<const std::string_view> keys);

  // `subject` is for messages: "a queue".
  YamlFields(const YamlNode& node, std::string_view subject, Keys keys, Problems& problems,
             FixForUnknownKey fix = suggest);

  bool has(std::string_view key) const { return find(key) != nullptr; }

  WrittenText text(std::string_view key) const;
  Written<bool> boolean(std::string_view key) const;
  Written<std::uint64_t> count(std::string_view key) const;
  WrittenNames names(std::string_view key) const;
  // Like names(), but a name that starts with a digit and has only letters and digits must be in quotes.
  WrittenNames names_with_quoted_numbers(std::string_view key) const;
  WrittenMap texts_by_name(std::string_view key) const;
  SortedMap<Written<double>> numbers_by_name(std::string_view key) const;

  // Returns null if the key is not set.
  const YamlNode* mapping(std::string_view key) const;
  std::vector<const YamlNode*> mappings(std::string_view key) const;
  YamlFields section(std::string_view key, Keys keys) const;

 private:
  const YamlEntry* find(std::string_view key) const;
  const YamlEntry* find(std::string_view key, YamlKind kind) const;
  std::vector<const YamlNode*> items(std::string_view key, YamlKind kind) const;

  const YamlNode& node_;
  Problems& problems_;
  FixForUnknownKey fix_for_unknown_key_;
};

}  // namespace alicorn
