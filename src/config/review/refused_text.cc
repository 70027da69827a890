#include "config/review/refused_text.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstddef>

#include "config/review/wrappers.h"

namespace alicorn {
namespace {

// Whether the text is UTF-8, and has only characters that a literal block of YAML keeps as they are.
bool fits_literal_block(std::string_view text) {
  static const RE2 printable_lines(R"((?:[^\p{Cc}\p{Zl}\p{Zp}\x{FEFF}\x{FFFE}\x{FFFF}]|\t|\r?\n)*)");
  return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), printable_lines);
}

// YAML's double quotes understand the escapes that fmt writes.
std::string double_quoted(std::string_view text) { return fmt::format("{:?}", text); }

// A text of several lines becomes a literal block, so that each of its errors is on a line of its own.
std::string entry_value(std::string_view text) {
  if (!text.contains('\n') || !fits_literal_block(text)) return double_quoted(text) + '\n';
  std::string block = text.ends_with('\n') ? "|2+\n" : "|2-\n";
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    block += fmt::format("    {}\n", line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return block;
}

std::string manifest_of(std::string_view name, const ConfigMapData& map) {
  if (map == ConfigMapData()) return "";
  std::string text = fmt::format("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {}\n", name);
  if (!map.data.empty()) text += "data:\n";
  for (const auto& [key, value] : map.data) text += fmt::format("  {}: {}", key, entry_value(value));
  if (!map.binary_data.empty()) text += "binaryData:\n";
  for (const auto& [key, bytes] : map.binary_data) text += fmt::format("  {}: {}\n", key, absl::Base64Escape(bytes));
  return text;
}

}  // namespace

std::string refused_manifests(const ConfigMaps& maps) {
  return manifest_of(kDefaultsConfigMap, maps.defaults) + manifest_of(kOverridesConfigMap, maps.overrides);
}

std::string refused_queue_file(std::string_view text, const ConfigMaps& maps) {
  return fits_literal_block(text) && !is_wrapper(text) ? std::string(text) : refused_manifests(maps);
}

}  // namespace alicorn
