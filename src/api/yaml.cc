#include "api/yaml.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <yaml.h>

#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/convert.hpp>
#include <cstddef>
#include <string_view>

#include "base/check.h"

namespace alicorn::api {
namespace {

// Whether every YAML 1.1 or 1.2 parser reads the text as a string when it has no quotes.
bool is_plain_word(std::string_view text) {
  static const re2::RE2 plain_word("[A-Za-z][-A-Za-z0-9_./]*");
  static const re2::RE2 keyword("(?i)true|false|null|yes|no|on|off|y|n");
  return re2::RE2::FullMatch(text, plain_word) && !re2::RE2::FullMatch(text, keyword);
}

// libyaml's calls fail only for lack of memory, or on text that is not UTF-8.
void expect_libyaml(int result) { check(result != 0, "libyaml could not write a document"); }

int add_scalar(yaml_document_t& document, std::string_view text, yaml_scalar_style_t style) {
  return yaml_document_add_scalar(&document, nullptr, reinterpret_cast<const yaml_char_t*>(text.data()),
                                  static_cast<int>(text.size()), style);
}

int add_string(yaml_document_t& document, std::string_view bytes) {
  const std::string text = boost::nowide::utf::convert_string<char>(bytes.begin(), bytes.end());
  return add_scalar(document, text, is_plain_word(text) ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

// Returns the node's id. The first one added is the root.
int add_node(yaml_document_t& document, const json::value& value) {
  if (const json::object* fields = value.if_object()) {
    const int mapping = yaml_document_add_mapping(&document, nullptr, YAML_BLOCK_MAPPING_STYLE);
    for (const auto& field : *fields) {
      const int key = add_string(document, field.key());
      expect_libyaml(yaml_document_append_mapping_pair(&document, mapping, key, add_node(document, field.value())));
    }
    return mapping;
  }
  if (const json::array* items = value.if_array()) {
    const int sequence = yaml_document_add_sequence(&document, nullptr, YAML_BLOCK_SEQUENCE_STYLE);
    for (const json::value& item : *items) {
      expect_libyaml(yaml_document_append_sequence_item(&document, sequence, add_node(document, item)));
    }
    return sequence;
  }
  if (const json::string* text = value.if_string()) return add_string(document, *text);
  return add_scalar(document, value.is_double() ? fmt::format("{:#}", value.get_double()) : json::serialize(value),
                    YAML_PLAIN_SCALAR_STYLE);
}

int append_output(void* text, unsigned char* bytes, std::size_t size) {
  static_cast<std::string*>(text)->append(bytes, bytes + size);
  return 1;
}

}  // namespace

std::string to_yaml(const json::value& value) {
  yaml_document_t document;
  expect_libyaml(
      yaml_document_initialize(&document, nullptr, nullptr, nullptr, /*start_implicit=*/1, /*end_implicit=*/1));
  expect_libyaml(add_node(document, value));

  std::string text;
  yaml_emitter_t emitter;
  expect_libyaml(yaml_emitter_initialize(&emitter));
  yaml_emitter_set_output(&emitter, append_output, &text);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  expect_libyaml(yaml_emitter_dump(&emitter, &document));  // Frees the document.
  yaml_emitter_delete(&emitter);
  return text;
}

}  // namespace alicorn::api
