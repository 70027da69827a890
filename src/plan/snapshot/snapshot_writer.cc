#include "plan/snapshot/snapshot_writer.h"

#include <absl/time/time.h>
#include <fmt/core.h>
#include <simdjson.h>

#include <utility>
#include <variant>

#include "base/escape_controls.h"
#include "plan/snapshot/format.h"
#include "workload/json.h"
#include "workload/prune.h"

namespace alicorn::plan {

SnapshotWriter::SnapshotWriter(Instant now)
    : text_(fmt::format(R"({{"apiVersion":"v1","kind":"List","{}":{{"version":{},"takenAt":"{}"}},"items":[)",
                        kHeaderKey, kSnapshotVersion,
                        absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixNanos(now.time_since_epoch().count()),
                                         absl::UTCTimeZone()))) {}

template <typename Prune>
std::optional<std::string> SnapshotWriter::add_items(std::string_view page, Prune prune) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(page.data(), page.size()).get(root) != simdjson::SUCCESS) return std::nullopt;
  const workload::Json list(root);
  if (!list["kind"].text().ends_with("List")) return std::nullopt;
  for (const workload::Json item : list["items"].items()) {
    const std::string line = item.is_object() ? prune(item.element()) : "";
    if (!line.empty()) text_ += (text_.ends_with('[') ? "\n" : ",\n") + escape_controls_in_json(line);
  }
  return list["metadata"]["continue"].string();
}

std::optional<std::string> SnapshotWriter::add_page(const workload::Kind& kind, std::string_view page) {
  return add_items(page, [&kind](const simdjson::dom::element& object) {
    const std::optional<Fact> fact = workload::decode_seen(kind.source, object, {});
    return fact && !std::holds_alternative<PodGone>(*fact) ? workload::pruned(kind, object) : "";
  });
}

std::optional<std::string> SnapshotWriter::add_config_maps(std::string_view page) {
  return add_items(page, workload::pruned_config_map);
}

std::string SnapshotWriter::finish() && { return std::move(text_) + "\n]}\n"; }

}  // namespace alicorn::plan
