#include "kube/yaml_file.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <libfyaml.h>

#include <cstddef>
#include <cstdlib>

#include "base/read_file.h"

namespace alicorn::kube {
namespace {

std::string_view scalar_of(fy_node* node) {
  std::size_t size = 0;
  const char* text = node != nullptr && fy_node_is_scalar(node) ? fy_node_get_scalar(node, &size) : nullptr;
  return text == nullptr ? std::string_view() : std::string_view(text, size);
}

std::unique_ptr<fy_diag, decltype(&fy_diag_destroy)> silent_diagnostics() {
  fy_diag_cfg settings{};
  fy_diag_cfg_default(&settings);
  settings.fp = nullptr;
  settings.output_fn = [](fy_diag*, void*, const char*, std::size_t) {};
  fy_diag* diagnostics = fy_diag_create(&settings);
  fy_diag_set_collect_errors(diagnostics, true);
  return {diagnostics, fy_diag_destroy};
}

}  // namespace

bool YamlNode::is_set() const {
  if (node_ == nullptr) return false;
  if (!fy_node_is_scalar(node_)) return true;
  const std::string_view word = scalar_of(node_);
  const bool null = word == "~" || word == "null" || word == "Null" || word == "NULL";
  return !word.empty() && !(null && fy_node_get_style(node_) == FYNS_PLAIN);
}

bool YamlNode::is_mapping() const { return node_ != nullptr && fy_node_is_mapping(node_); }

std::string YamlNode::text() const { return is_set() ? std::string(scalar_of(node_)) : std::string(); }

bool YamlNode::is_true() const {
  const std::string word = absl::AsciiStrToLower(text());
  return word == "true" || word == "yes" || word == "y" || word == "on";  // kubectl reads YAML 1.1.
}

std::string YamlNode::json() const {
  if (!is_set()) return "";
  const std::unique_ptr<char, decltype(&std::free)> emitted(fy_emit_node_to_string(node_, FYECF_MODE_JSON_ONELINE),
                                                            std::free);
  return emitted ? emitted.get() : "";
}

YamlNode YamlNode::operator[](std::string_view key) const {
  for (const auto& [name, value] : entries()) {
    if (name == key) return value;
  }
  return {};
}

std::vector<YamlNode> YamlNode::items() const {
  std::vector<YamlNode> items;
  if (node_ == nullptr || !fy_node_is_sequence(node_)) return items;
  void* position = nullptr;
  while (fy_node* item = fy_node_sequence_iterate(node_, &position)) items.emplace_back(item);
  return items;
}

std::vector<std::pair<std::string, YamlNode>> YamlNode::entries() const {
  std::vector<std::pair<std::string, YamlNode>> entries;
  if (!is_mapping()) return entries;
  void* position = nullptr;
  while (fy_node_pair* pair = fy_node_mapping_iterate(node_, &position)) {
    entries.emplace_back(scalar_of(fy_node_pair_key(pair)), YamlNode(fy_node_pair_value(pair)));
  }
  return entries;
}

std::expected<YamlFile, std::string> YamlFile::load(const std::filesystem::path& path) {
  auto text = read_file(path);
  if (!text) return std::unexpected(text.error());
  YamlFile file;
  file.text_ = std::make_shared<const std::string>(std::move(*text));

  const auto diagnostics = silent_diagnostics();
  const fy_parse_cfg settings = {.flags = static_cast<fy_parse_cfg_flags>(FYPCF_QUIET | FYPCF_RESOLVE_DOCUMENT),
                                 .diag = diagnostics.get()};
  file.document_.reset(fy_document_build_from_string(&settings, file.text_->data(), file.text_->size()),
                       fy_document_destroy);
  void* position = nullptr;
  if (const fy_diag_error* error = fy_diag_errors_iterate(diagnostics.get(), &position)) {
    return std::unexpected(fmt::format("{}:{}: {}", path.string(), error->line, error->msg));
  }
  return file;
}

YamlNode YamlFile::root() const { return YamlNode(document_ ? fy_document_root(document_.get()) : nullptr); }

}  // namespace alicorn::kube
