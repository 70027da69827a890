#include "plan/snapshot/snapshot_writer.h"

#include <absl/time/time.h>
#include <fmt/core.h>
#include <simdjson.h>

#include <utility>
#include <variant>

#include "base/escape_controls.h"
#include "codec/prune.h"
#include "config/read_settings.h"
#include "json/json.h"
#include "plan/snapshot/format.h"

namespace alicorn::plan {
namespace {

// The API server stores objects up to 10,000 levels deep, and a tenant's claim must not stop a snapshot.
constexpr std::size_t kDeepestNesting = 10'100;

template <typename Visit>
std::optional<std::string> for_each_item(std::string_view page, Visit visit) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.allocate(page.size(), kDeepestNesting) != simdjson::SUCCESS) return std::nullopt;
  if (parser.parse(page.data(), page.size()).get(root) != simdjson::SUCCESS) return std::nullopt;
  const Json list(root);
  if (!list["kind"].text().ends_with("List")) return std::nullopt;
  for (const Json item : list["items"].items()) {
    if (item.is_object()) visit(item);
  }
  return list["metadata"]["continue"].string();
}

}  // namespace

SnapshotWriter::SnapshotWriter(Instant now)
    : text_(fmt::format(R"({{"apiVersion":"v1","kind":"List","{}":{{"version":{},"takenAt":"{}"}},"items":[)",
                        kHeaderKey, kSnapshotVersion,
                        absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixNanos(now.time_since_epoch().count()),
                                         absl::UTCTimeZone()))) {}

std::optional<std::string> SnapshotWriter::add_page(const codec::Kind& kind, std::string_view page) {
  return for_each_item(page, [&](Json object) {
    const std::string scheduler = object["spec"]["schedulerName"].string();
    if (codec::is_of_no_interest(kind.decode_seen(object.element(), {.scheduler_names = {{scheduler}}}))) return;
    std::string line = codec::pruned(kind, object.element());
    if (codec::is_of_no_interest(kind.decode_seen(object.element(), {}))) {
      by_scheduler_[scheduler].push_back(std::move(line));
    } else {
      add_line(line);
    }
  });
}

std::optional<std::string> SnapshotWriter::add_config_maps(std::string_view page) {
  return for_each_item(page, [this](Json object) {
    config_maps_[object["metadata"]["namespace"].string()].push_back(simdjson::minify(object.element()));
  });
}

std::string SnapshotWriter::finish() && {
  for (const auto& [namespace_name, maps] : config_maps_) {
    if (namespace_name == kUsualNamespace || !config_maps_.contains(kUsualNamespace)) write_config_maps(maps);
  }
  return std::move(text_) + "\n]}\n";
}

void SnapshotWriter::add_line(const std::string& object) {
  text_ += (text_.ends_with('[') ? "\n" : ",\n") + escape_controls_in_json(object);
}

void SnapshotWriter::write_config_maps(const std::vector<std::string>& maps) {
  simdjson::dom::parser parser;
  const auto setting = [&](std::string_view key) {
    std::optional<std::string> value;
    for (const std::string& map : maps) {
      const Json object(parser.parse(map).value());
      const Json entry = object["data"][key];
      if (entry && (!value || object["metadata"]["name"].text() == kOverridesConfigMap)) value = entry.string();
    }
    return value;
  };
  const SchedulerNames served =
      parse_scheduler_names(setting(kSchedulerNamesKey).value_or("")).value_or(SchedulerNames());
  for (const std::string& name : served.all) {
    for (const std::string& pod : std::exchange(by_scheduler_[name], {})) add_line(pod);
  }
  const std::string file_key = setting(kPolicyGroupKey).value_or(Settings().policy_group) + ".yaml";
  for (const std::string& map : maps) add_line(codec::pruned_config_map(parser.parse(map).value(), file_key));
}

}  // namespace alicorn::plan
