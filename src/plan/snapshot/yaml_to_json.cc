#include "plan/snapshot/yaml_to_json.h"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "config/plain_values.h"
#include "config/yaml_events.h"

namespace alicorn::plan {
namespace {

constexpr std::size_t kMaxSnapshotDepth = 200;
constexpr const char* kUseKubectl = "Give what `kubectl get -o yaml` or `alicorn snapshot` prints.";

bool is_null_word(std::string_view plain) { return plain.empty() || plain == "null" || plain == "~"; }

// A fraction stays a string, so that a quantity is parsed from its exact digits.
bool is_json_literal(std::string_view plain) {
  const std::optional<std::int64_t> number = parse_decimal<std::int64_t>(plain);
  return plain == "true" || plain == "false" || (number && std::to_string(*number) == plain);
}

class Transcoder {
 public:
  // Returns the cause if the event cannot be expressed in JSON.
  std::optional<std::string> take(const YamlEvents& event) {
    switch (event.type()) {
      case YAML_ALIAS_EVENT: return "A snapshot cannot have aliases.";
      case YAML_SCALAR_EVENT: return add_scalar(event);
      case YAML_MAPPING_START_EVENT: return open(/*is_mapping=*/true);
      case YAML_SEQUENCE_START_EVENT: return open(/*is_mapping=*/false);
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT: close(); break;
      default: break;
    }
    return std::nullopt;
  }

  std::string json() && { return std::move(json_); }

 private:
  struct Level {
    bool is_mapping = false;
    std::size_t written = 0;  // The number of keys and values so far.
  };

  bool expects_key() const { return !levels_.empty() && levels_.back().is_mapping && levels_.back().written % 2 == 0; }

  void separate() {
    if (levels_.empty()) return;
    if (levels_.back().written != 0) json_ += levels_.back().is_mapping && !expects_key() ? ':' : ',';
    ++levels_.back().written;
  }

  std::optional<std::string> open(bool is_mapping) {
    if (expects_key()) return "This key is not text.";
    if (levels_.size() == kMaxSnapshotDepth) return fmt::format("This is nested over {} deep.", kMaxSnapshotDepth);
    if (levels_.empty()) has_api_version_ = false;
    separate();
    levels_.push_back({.is_mapping = is_mapping});
    json_ += is_mapping ? '{' : '[';
    return std::nullopt;
  }

  void close() {
    json_ += levels_.back().is_mapping ? '}' : ']';
    levels_.pop_back();
  }

  std::optional<std::string> add_scalar(const YamlEvents& event) {
    const std::string_view text = event.scalar();
    if (levels_.empty()) {
      if (is_null_word(text)) return std::nullopt;
      return "This is text, and not a Kubernetes object.";
    }
    const bool is_key = expects_key();
    if (is_key && levels_.size() == 1 && text == "apiVersion") {
      if (has_api_version_) {
        close();
        open(/*is_mapping=*/true);
      }
      has_api_version_ = true;
    }
    separate();
    const bool may_be_typed = !is_key && event.scalar_is_plain();
    if (may_be_typed && is_null_word(text)) {
      json_ += "null";
    } else {
      json_ += may_be_typed && is_json_literal(text) ? std::string(text)
                                                     : boost::json::serialize(boost::json::string_view(text));
    }
    return std::nullopt;
  }

  std::string json_;
  std::vector<Level> levels_;
  bool has_api_version_ = false;
};

}  // namespace

std::expected<std::string, ConfigProblem> yaml_to_json(std::string_view yaml) {
  YamlEvents events(yaml);
  Transcoder transcoder;
  Problems problems;
  while (events.advance(problems)) {
    if (events.type() == YAML_STREAM_END_EVENT) return std::move(transcoder).json();
    if (std::optional<std::string> cause = transcoder.take(events)) {
      return std::unexpected(ConfigProblem{.line = events.line(), .cause = std::move(*cause), .fix = kUseKubectl});
    }
  }
  ConfigProblem problem = problems.in_line_order().front();
  problem.fix = "The file may have been cut short or edited. Take the snapshot again.";
  return std::unexpected(std::move(problem));
}

}  // namespace alicorn::plan
