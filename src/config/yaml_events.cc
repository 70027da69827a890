#include "config/yaml_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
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

// libyaml stops on `line`, inside something that began on `context_line`. That is more often where the mistake is.
std::optional<ConfigProblem> describe_common_error(std::string_view problem, int line, std::string_view context,
                                                   int context_line) {
  if (problem.contains("expected ':'")) {
    return ConfigProblem{context_line, "This line has no key with a colon.", "Write \"key: value\", with a space."};
  }
  if (context.contains("quoted scalar") &&
      (problem.contains("end of stream") || problem.contains("document indicator"))) {
    return ConfigProblem{context_line, "A quote on this line is not closed.", "Add the closing quote."};
  }
  if (problem.contains("expected ',' or")) {
    const std::string_view pair = context.contains("mapping") ? "{}" : "[]";
    return ConfigProblem{context_line, fmt::format("A {} on this line is not closed.", pair[0]),
                         fmt::format("Add the {}, or else a missing comma on or just above line {}.", pair[1], line)};
  }
  if (problem.contains("mapping values are not allowed")) {
    return ConfigProblem{line, "This line has a colon where no key can be.",
                         "Check its indentation, and that the line above has its colon. Put a nested key on a line of "
                         "its own, and a value that holds \": \" in quotes."};
  }
  if (context.contains("while parsing a block")) {
    return ConfigProblem{line, fmt::format("This line does not fit in the block that starts on line {}.", context_line),
                         "Line it up with the other keys or dashes there, or close a quote that is open above it."};
  }
  return std::nullopt;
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
  const int noticed_at = std::max(error.line, static_cast<int>(parser_.problem_mark.line) + 1);
  problems.stop(std::move(error), noticed_at);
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
  const int context_line = static_cast<int>(parser_.context_mark.line) + 1;
  const std::string_view context = parser_.context == nullptr ? "" : parser_.context;
  if (auto known = describe_common_error(problem, line, context, context_line)) return std::move(*known);
  std::string cause = fmt::format("This is not valid YAML: {}", problem);
  if (!context.empty()) cause += fmt::format(" {} that starts on line {}", context, context_line);
  return {.line = line,
          .cause = cause + ".",
          .fix = "Check the indentation and brackets, and put quotes around a value such as '*' or '@team'."};
}

}  // namespace alicorn
