#include "cli/reports/comparison.h"

#include <fmt/core.h>

#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "api/json.h"
#include "base/amounts.h"
#include "base/overloaded.h"

namespace alicorn::cli {
namespace {

std::string name_of_kind(SubjectKind kind) {
  switch (kind) {
    case SubjectKind::Application: return "application";
    case SubjectKind::Queue: return "queue";
    case SubjectKind::User: return "user";
    case SubjectKind::Group: break;
  }
  return "group";
}

// Describes only the amounts that differ from the other side's. An amount that rounds to the same text is given
// exactly.
std::string differing_amounts(const ResourceMap& own, const ResourceMap& other) {
  ResourceMap distinct;
  std::string exact;
  for (const auto& [resource, amount] : own) {
    const Amount* theirs = find_value(other, resource);
    if (theirs == nullptr || describe_amount(resource, *theirs) != describe_amount(resource, amount)) {
      distinct[resource] = amount;
    } else if (*theirs != amount) {
      exact += fmt::format(", {} {}", amount, is_in_bytes(resource) ? "bytes of " + resource : resource);
    }
  }
  return distinct.empty() && !exact.empty() ? exact.substr(2) : describe_quota(distinct) + exact;
}

std::string cell_of_value(const FieldValue& own, const FieldValue& other) {
  return std::visit(
      Overloaded{[](bool present) { return std::string(present ? "yes" : "no"); },
                 [](const std::string& text) { return or_dash(text); },
                 [&](const ResourceMap& amounts) { return differing_amounts(amounts, std::get<ResourceMap>(other)); }},
      own);
}

std::string table_of_differences(const std::vector<Difference>& differences, const Style& style) {
  std::vector<TonedRow> rows;
  rows.reserve(differences.size());
  for (const auto& [subject, field, first, second] : differences) {
    rows.push_back({{name_of_kind(subject.kind), subject.name,
                     std::string(field) + (subject.queue.empty() ? "" : " in " + subject.queue),
                     cell_of_value(first, second), cell_of_value(second, first)}});
  }
  return toned_table({{"KIND"}, {"NAME"}, {"FIELD"}, {"FIRST"}, {"SECOND"}}, std::move(rows), style);
}

boost::json::value json_of_value(const FieldValue& value) {
  return std::visit([](const auto& held) { return api::to_json(held); }, value);
}

}  // namespace

std::string comparison_report(const ComparedAddresses& addresses, const Comparison& comparison, const Style& style) {
  const auto& [persistent, transient] = comparison;
  std::string summary = fmt::format(
      "{} between {} and {}.", persistent.empty() ? "No differences" : counted(std::ssize(persistent), "difference"),
      addresses.first, addresses.second);
  if (transient != 0) {
    summary += fmt::format(" Left out: {} still changing.", counted(static_cast<std::int64_t>(transient), "value"));
  }
  return (persistent.empty() ? "" : table_of_differences(persistent, style) + '\n') +
         style.paint(Tone::Plain, summary) + '\n';
}

boost::json::object comparison_json(const ComparedAddresses& addresses, const Comparison& comparison) {
  const auto difference_json = [](const Difference& difference) {
    return api::Fields()
        .always("kind", name_of_kind(difference.subject.kind))
        .always("name", difference.subject.name)
        .unless_empty("queue", difference.subject.queue)
        .always("field", difference.field)
        .always("first", json_of_value(difference.first))
        .always("second", json_of_value(difference.second))
        .take();
  };
  return api::Fields()
      .always("first", addresses.first)
      .always("second", addresses.second)
      .always("differences", api::each_part(comparison.persistent, difference_json))
      .always("changing", comparison.transient)
      .take();
}

}  // namespace alicorn::cli
