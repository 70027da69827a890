#include "api/permissions/visible_records.h"

#include <cstddef>
#include <memory>
#include <string_view>

#include "model/record_words.h"

namespace alicorn::api {
namespace {

Record without_preemptor(Record record) {
  const PreemptionNote& note = *record.preemption;
  record.message = note.victims_message;
  record.preemption = std::make_shared<const PreemptionNote>(
      PreemptionNote{.victim_application = note.victim_application, .why = note.victims_why});
  return record;
}

}  // namespace

NamespaceNames namespaces_in(const EventLog::Records& records) {
  NamespaceNames names;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    if (!names.contains(namespace_of(record))) names.emplace(namespace_of(record));
    if (record.preemption) names.insert(record.preemption->for_namespace);
  }
  names.erase("");
  return names;
}

std::optional<Record> visible_form(const Record& record, const Viewer& viewer, const VisibleNamespaces& namespaces) {
  if (viewer.is_administrator()) return record;
  if (record.type == RecordType::Node && !viewer.lists_nodes) return std::nullopt;
  const std::string_view home = namespace_of(record);
  if (home.empty()) {
    const bool is_of_totals = record.type == RecordType::Node || record.type == RecordType::Queue;
    return is_of_totals && record.reference.empty() ? std::optional(record) : std::nullopt;
  }
  if (!namespaces.show(home, record.created)) return std::nullopt;
  const bool names_preemptor = record.preemption && !record.preemption->for_namespace.empty();
  return names_preemptor && !namespaces.show(record.preemption->for_namespace, record.preemption->for_created)
             ? without_preemptor(record)
             : record;
}

}  // namespace alicorn::api
