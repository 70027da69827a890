#pragma once

#include <yaml.h>

#include <string_view>

#include "config/problems.h"

namespace alicorn {

// Owns a libyaml parser and its current event. libyaml looks ahead by a bounded amount, so that a long line costs no
// more than short ones, and it has the grammar of the Go library that YuniKorn reads its files with.
class YamlEvents {
 public:
  explicit YamlEvents(std::string_view text);
  ~YamlEvents();
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;

  // Moves to the next event. After a syntax error, it reports the error and returns false.
  bool advance(Problems& problems);

  yaml_event_type_t type() const { return event_.type; }
  int line() const { return static_cast<int>(event_.start_mark.line) + 1; }
  // The anchor that the event defines, or that an alias refers to. Empty if there is none.
  std::string_view anchor() const;
  std::string_view scalar() const;
  bool scalar_is_plain() const;
  bool scalar_is_literal() const { return event_.data.scalar.style == YAML_LITERAL_SCALAR_STYLE; }

 private:
  ConfigProblem syntax_error() const;

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace alicorn
