#include "plan/snapshot/check_object.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <string>
#include <vector>

#include "codec/kinds.h"
#include "config/spelling.h"
#include "plan/snapshot/format.h"

namespace alicorn::plan {
namespace {

std::string object_title(std::string_view kind, Json object) {
  const std::string_view space = object["metadata"]["namespace"].text();
  const std::string_view name = object["metadata"]["name"].text();
  if (name.empty()) return fmt::format("One {}", kind);
  return fmt::format("The {} {}{}{}", kind, printable(space), space.empty() ? "" : "/", printable(name));
}

std::string as_written(Json value) {
  return value.is_text() ? in_quotes(value.text()) : printable(simdjson::minify(value.element()));
}

// Other groups may have kinds that are spelt much like ours. The core group has none.
std::optional<std::string_view> kind_meant(std::string_view kind, std::string_view api_version) {
  const std::string_view group = api_version.substr(0, api_version.contains('/') ? api_version.find('/') : 0);
  const std::string folded = lower_case(trimmed(kind));
  std::vector<std::string_view> core_kinds = {"ConfigMap"};
  for (const codec::Kind& known : codec::watched_kinds()) {
    if (known.group.empty()) core_kinds.push_back(known.name);
    const bool is_alike = folded == lower_case(known.name) || folded == known.plural;
    if (is_alike && (group.empty() || group == known.group)) return known.name;
  }
  return group.empty() ? nearest_spelling(folded, core_kinds) : std::nullopt;
}

std::optional<ConfigProblem> check_kind(std::string_view kind, std::string_view api_version, Json object) {
  const bool is_list = object["items"].is_array() && !object["metadata"]["name"];
  if (is_list ? kind.ends_with("List") : kind == "ConfigMap" || codec::kind_of(kind, api_version) != nullptr) {
    return std::nullopt;
  }
  const auto meant = is_list ? "a kind such as List or PodList" : kind_meant(kind, api_version);
  const bool is_word = !kind.empty() && absl::ascii_isalpha(kind.front()) &&
                       std::ranges::all_of(kind, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
  const bool is_object = object["kind"] || object["apiVersion"] || object["metadata"];
  if (!meant && (is_word || !is_object)) return std::nullopt;

  const std::string title = object_title(is_list ? "list" : "object", object);
  if (kind.empty() && !object["kind"]) {
    return ConfigProblem{.cause = title + " has no kind.", .fix = "Add it, or take the snapshot again."};
  }
  return ConfigProblem{
      .cause = fmt::format("{} has the kind {}, which cannot be read.", title,
                           object["kind"] ? as_written(object["kind"]) : in_quotes(kind)),
      .fix = fmt::format("Write {}, or take the snapshot again.", meant.value_or("a kind such as Pod or Node"))};
}

// A tenant can give some fields any year. Only their form is checked, so that no pod makes a snapshot unreadable.
bool has_form_of_time(Json time) {
  absl::Time parsed;
  return time.instant() || absl::ParseTime(absl::RFC3339_full, time.string(), &parsed, nullptr);
}

ConfigProblem unreadable_time(std::string_view title, std::string_view field, Json time) {
  return {.cause = fmt::format("{} has the {} {}, which cannot be read as a time.", title, field, as_written(time)),
          .fix = "Write it like 2026-03-01T09:30:00Z, or take the snapshot again."};
}

std::optional<ConfigProblem> check_times(std::string_view kind, Json object) {
  const auto problem = [&](std::string_view field, Json time) {
    return unreadable_time(object_title(kind, object), field, time);
  };
  if (const Json time = object["metadata"]["creationTimestamp"]; time && !time.instant()) {
    return problem("creationTimestamp", time);
  }
  if (const Json time = object["metadata"]["deletionTimestamp"]; time && !has_form_of_time(time)) {
    return problem("deletionTimestamp", time);
  }
  if (kind != "Pod" && kind != "Job") return std::nullopt;
  if (const Json time = object["status"]["startTime"]; time && !has_form_of_time(time))
    return problem("startTime", time);
  for (const Json condition : object["status"]["conditions"].items()) {
    const Json time = condition["lastTransitionTime"];
    if (time && !has_form_of_time(time)) return problem("lastTransitionTime", time);
  }
  return std::nullopt;
}

}  // namespace

std::optional<ConfigProblem> check_kind_and_times(std::string_view kind, std::string_view api_version, Json object) {
  if (auto problem = check_kind(kind, api_version, object)) return problem;
  if (const Json version = object[kHeaderKey]["version"]; kind == "List" && version && !version.is_integer()) {
    return ConfigProblem{.cause = fmt::format("The snapshot's version {} is not a whole number.", as_written(version)),
                         .fix = "Write it without quotes or a point, or take the snapshot again."};
  }
  if (const Json time = object[kHeaderKey]["takenAt"]; kind == "List" && time && !time.instant()) {
    return unreadable_time("The snapshot", "takenAt", time);
  }
  return codec::kind_of(kind, api_version) == nullptr ? std::nullopt : check_times(kind, object);
}

}  // namespace alicorn::plan
