#include "api/yaml.h"

#include <fmt/format.h>
#include <libfyaml.h>
#include <re2/re2.h>

#include <cstdlib>
#include <deque>
#include <memory>
#include <string_view>

#include "base/check.h"

namespace alicorn::api {
namespace {

// Whether every reader, of YAML 1.1 or 1.2, takes it for a string when it has no quotes.
bool is_plain_word(std::string_view text) {
  static const re2::RE2 kWord("[A-Za-z][-A-Za-z0-9_./]*");
  static const re2::RE2 kKeyword("(?i)true|false|null|yes|no|on|off|y|n");
  return re2::RE2::FullMatch(text, kWord) && !re2::RE2::FullMatch(text, kKeyword);
}

// libfyaml 0.7 lets nobody choose a new scalar's style, but keeps that of one it has parsed. JSON's are valid YAML.
std::string scalar_source(const json::value& value) {
  if (value.is_double()) return fmt::format("{:#}", value.get_double());
  if (value.is_string() && is_plain_word(value.get_string())) return value.get_string().c_str();
  std::string source;
  append_json(value, source);
  return source;
}

class YamlDocument {
 public:
  explicit YamlDocument(const json::value& root) { succeed(fy_document_set_root(document_.get(), node(root))); }

  std::string text() const {
    const auto flags = static_cast<fy_emitter_cfg_flags>(FYECF_DEFAULT | FYECF_MODE_BLOCK);
    const std::unique_ptr<char, decltype(&std::free)> text(fy_emit_document_to_string(document_.get(), flags),
                                                           std::free);
    check(text != nullptr, "libfyaml could not write a document");
    return text.get();
  }

 private:
  static void succeed(int status) { check(status == 0, "libfyaml refused a node"); }

  fy_node* node(const json::value& value) {
    if (const json::object* fields = value.if_object()) {
      fy_node* mapping = fy_node_create_mapping(document_.get());
      for (const auto& field : *fields) {
        succeed(fy_node_mapping_append(mapping, node(field.key()), node(field.value())));
      }
      return mapping;
    }
    if (const json::array* items = value.if_array()) {
      fy_node* sequence = fy_node_create_sequence(document_.get());
      for (const json::value& item : *items) succeed(fy_node_sequence_append(sequence, node(item)));
      return sequence;
    }
    const std::string& source = sources_.emplace_back(scalar_source(value));
    return fy_node_build_from_string(document_.get(), source.data(), source.size());
  }

  std::deque<std::string> sources_;  // The nodes point into them.
  fy_parse_cfg settings_ = {.flags = static_cast<fy_parse_cfg_flags>(FYPCF_QUIET | FYPCF_ALLOW_DUPLICATE_KEYS)};
  std::unique_ptr<fy_document, decltype(&fy_document_destroy)> document_{fy_document_create(&settings_),
                                                                         fy_document_destroy};
};

}  // namespace

std::string to_yaml(const json::value& value) { return YamlDocument(value).text(); }

}  // namespace alicorn::api
