#include "config/yaml_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "base/check.h"

namespace alicorn {
namespace {

std::string_view yaml_text(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

bool has_leading_tab(std::string_view text, std::size_t lines_before) {
  for (; lines_before > 0 && text.contains('\n'); --lines_before) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find_first_not_of(" \t-")).contains('\t');
}

}  // namespace

YamlEvents::YamlEvents(std::string_view text) : text_(text.empty() ? "" : text) {
  check(yaml_parser_initialize(&parser_) != 0, "there is memory for a YAML parser");
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

bool YamlEvents::advance(Problems& problems) {
  yaml_event_delete(&event_);
  if (yaml_parser_parse(&parser_, &event_) != 0) return true;
  ConfigProblem error = syntax_error();
  problems.add(error.line, std::move(error.cause), std::move(error.fix));
  return false;
}

std::string_view YamlEvents::anchor() const {
  switch (event_.type) {
    case YAML_ALIAS_EVENT: return yaml_text(event_.data.alias.anchor);
    case YAML_SCALAR_EVENT: return yaml_text(event_.data.scalar.anchor);
    case YAML_SEQUENCE_START_EVENT: return yaml_text(event_.data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT: return yaml_text(event_.data.mapping_start.anchor);
    default: return {};
  }
}

std::string_view YamlEvents::scalar() const {
  return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
}

bool YamlEvents::scalar_is_plain() const {
  const std::string_view tag = yaml_text(event_.data.scalar.tag);
  if (tag.empty()) return event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  return tag == YAML_NULL_TAG || tag == YAML_BOOL_TAG || tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG;
}

ConfigProblem YamlEvents::syntax_error() const {
  check(parser_.error != YAML_MEMORY_ERROR, "there is memory to parse YAML");
  if (parser_.error == YAML_READER_ERROR) {
    return {.line = static_cast<int>(std::ranges::count(text_.substr(0, parser_.problem_offset), '\n')) + 1,
            .cause = fmt::format("This line is not plain text: {}.", parser_.problem),
            .fix = "Remove the character, or save the file as UTF-8."};
  }
  const int line = static_cast<int>(parser_.problem_mark.line) + 1;
  const std::string_view problem = parser_.problem;
  const bool may_be_tab = problem.contains("tab character") || problem.contains("cannot start any token");
  if (may_be_tab && has_leading_tab(text_, parser_.problem_mark.line)) {
    return {.line = line, .cause = "This line is indented with a tab.", .fix = "Indent with spaces only."};
  }
  std::string cause = fmt::format("This is not valid YAML: {}", problem);
  if (parser_.context != nullptr) {
    cause += fmt::format(" {} that starts on line {}", parser_.context, parser_.context_mark.line + 1);
  }
  return {.line = line,
          .cause = cause + ".",
          .fix = "Check the indentation and brackets, and put quotes around a value such as '*' or '@team'."};
}

}  // namespace alicorn
