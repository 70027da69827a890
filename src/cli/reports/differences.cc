#include "cli/reports/differences.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/amounts.h"
#include "base/resources.h"

namespace alicorn::cli {
namespace {

struct Entry {
  std::vector<std::pair<std::string_view, FieldValue>> fields;  // All subjects of a kind have the same fields.
  // The subject holds and asks for nothing. Each scheduler forgets such a subject in its own time.
  bool is_idle = false;
};

using Entries = std::map<Subject, Entry>;

ResourceMap amounts_in(Json resources) { return without_zeros(resources.integer_map()); }

std::string queue_path_in(Json path) { return absl::AsciiStrToLower(path.string()); }

// Until a gang has formed, YuniKorn lists only its placeholders as pending, and Alicorn lists its real pods too.
ResourceMap requests_behind_placeholders(Json application) {
  const auto is_placeholder = [](Json pod) { return pod["placeholder"].is_true(); };
  const std::vector<Json> requests = application["requests"].item_vector();
  const std::string_view state = application["applicationState"].text();
  const bool has_placeholders = std::ranges::any_of(requests, is_placeholder) ||
                                std::ranges::any_of(application["allocations"].item_vector(), is_placeholder);
  ResourceMap sum;
  if (!has_placeholders || (state != "Accepted" && state != "Resuming")) return sum;
  for (const Json pod : requests) {
    if (!is_placeholder(pod)) add_to(sum, pod["resource"].integer_map());
  }
  return sum;
}

ResourceMap pending_without(Json subject, const ResourceMap& left_out) {
  ResourceMap pending = subject["pendingResource"].integer_map();
  for (const auto& [name, amount] : left_out) pending[name] = saturated(Total{pending[name]} - amount);
  return without_zeros(pending);
}

// By queue, with the queues below it.
using LeftOut = std::map<std::string, ResourceMap>;

void add_application_entry(Json application, LeftOut& left_out, Entries& entries) {
  const ResourceMap used = amounts_in(application["usedResource"]);
  const ResourceMap behind_placeholders = requests_behind_placeholders(application);
  const ResourceMap pending = pending_without(application, behind_placeholders);
  for (std::string path = queue_path_in(application["queueName"]); !path.empty();) {
    add_to(left_out[path], behind_placeholders);
    path.resize(path.contains('.') ? path.rfind('.') : 0);
  }
  entries[{.kind = SubjectKind::Application, .name = application["applicationID"].string()}] = {
      .fields = {{"queue", queue_path_in(application["queueName"])},
                 {"user", application["user"].string()},
                 {"state", application["applicationState"].string()},
                 {"used", used},
                 {"pending", pending}},
      .is_idle = used.empty() && pending.empty() && application["allocations"].items().empty()};
}

void add_queue_entries(Json queue, LeftOut& left_out, Entries& entries) {
  const std::string path = queue_path_in(queue["queuename"]);
  // A maximum of zero forbids a resource. But root's maximum is only the sum of the nodes, and a node may list a
  // resource with the amount zero.
  const ResourceMap max = path == "root" ? amounts_in(queue["maxResource"]) : queue["maxResource"].integer_map();
  const ResourceMap allocated = amounts_in(queue["allocatedResource"]);
  const ResourceMap pending = pending_without(queue, left_out[path]);
  const bool configured = queue["isManaged"].is_true() && queue["status"].text() != "Draining";
  entries[{.kind = SubjectKind::Queue, .name = path}] = {
      .fields = {{"max", max},
                 {"guaranteed", amounts_in(queue["guaranteedResource"])},
                 {"allocated", allocated},
                 {"pending", pending}},
      .is_idle = !configured && allocated.empty() && pending.empty()};
  for (const Json child : queue["children"].items()) add_queue_entries(child, left_out, entries);
}

void add_usage_entries(SubjectKind kind, const std::string& name, Json usage, Entries& entries) {
  entries[{.kind = kind, .name = name, .queue = queue_path_in(usage["queuePath"])}] = {
      .fields = {{"used", amounts_in(usage["resourceUsage"])}}};
  for (const Json child : usage["children"].items()) add_usage_entries(kind, name, child, entries);
}

Entries entries_of(const Reading& reading) {
  Entries entries;
  LeftOut left_out;
  for (const Json application : reading.applications.root().items())
    add_application_entry(application, left_out, entries);
  add_queue_entries(reading.root_queue.root(), left_out, entries);
  for (const Json user : reading.users.root().items()) {
    add_usage_entries(SubjectKind::User, user["userName"].string(), user["queues"], entries);
  }
  for (const Json group : reading.groups.root().items()) {
    add_usage_entries(SubjectKind::Group, group["groupName"].string(), group["queues"], entries);
  }
  return entries;
}

// One of the entries may be null.
void add_differences(const Subject& subject, const Entry* first, const Entry* second, std::vector<Difference>& found) {
  // A user or group that a scheduler does not list uses nothing there.
  static const Entry uses_nothing = {.fields = {{"used", ResourceMap()}}};
  if (first == nullptr || second == nullptr) {
    if (subject.kind == SubjectKind::User || subject.kind == SubjectKind::Group) {
      (first == nullptr ? first : second) = &uses_nothing;
    } else {
      const bool is_idle = (first == nullptr ? second : first)->is_idle;
      if (!is_idle) found.push_back({subject, "present", first != nullptr, second != nullptr});
      return;
    }
  }
  for (std::size_t i = 0; i < first->fields.size(); ++i) {
    const auto& [field, value] = first->fields[i];
    if (value != second->fields[i].second) found.push_back({subject, field, value, second->fields[i].second});
  }
}

// Returns the lower and the higher of two readings. An unset amount is -1, since a maximum of zero differs from none.
std::pair<Amount, Amount> span_of(std::string_view resource, const FieldValue& earlier, const FieldValue& later) {
  const auto amount_in = [resource](const FieldValue& value) {
    const Amount* amount = find_value(std::get<ResourceMap>(value), resource);
    return amount == nullptr ? -1 : *amount;
  };
  return std::minmax({amount_in(earlier), amount_in(later)});
}

bool sides_stay_apart(const Difference& earlier, const Difference& later) {
  if (!std::holds_alternative<ResourceMap>(later.first)) {
    return earlier.first != later.second && earlier.second != later.first;
  }
  const auto stays_apart = [&](const auto& entry) {
    const auto [first_low, first_high] = span_of(entry.first, earlier.first, later.first);
    const auto [second_low, second_high] = span_of(entry.first, earlier.second, later.second);
    return first_high < second_low || second_high < first_low;
  };
  return std::ranges::any_of(std::get<ResourceMap>(later.first), stays_apart) ||
         std::ranges::any_of(std::get<ResourceMap>(later.second), stays_apart);
}

}  // namespace

std::vector<Difference> differences_between(const Reading& first, const Reading& second) {
  const Entries firsts = entries_of(first);
  const Entries seconds = entries_of(second);
  std::map<Subject, std::pair<const Entry*, const Entry*>> pairs;
  for (const auto& [subject, entry] : firsts) pairs[subject].first = &entry;
  for (const auto& [subject, entry] : seconds) pairs[subject].second = &entry;

  std::vector<Difference> found;
  for (const auto& [subject, pair] : pairs) add_differences(subject, pair.first, pair.second, found);
  return found;
}

Comparison confirm(const std::vector<Difference>& earlier, std::vector<Difference> later) {
  Comparison comparison;
  for (Difference& now : later) {
    const auto about_subject = std::ranges::equal_range(earlier, now.subject, {}, &Difference::subject);
    const auto before = std::ranges::find(about_subject, now.field, &Difference::field);
    if (before != about_subject.end() && sides_stay_apart(*before, now)) {
      comparison.persistent.push_back(std::move(now));
    } else {
      ++comparison.transient;
    }
  }
  return comparison;
}

}  // namespace alicorn::cli
