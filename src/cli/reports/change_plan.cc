#include "cli/reports/change_plan.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "base/amounts.h"
#include "config/quantity.h"

namespace alicorn::cli {
namespace {

constexpr std::size_t kRowsShown = 20;

struct FateWords {
  Fate fate;
  std::string_view title;
  std::string_view summary;
  Tone tone;
};

constexpr auto kFateWords = std::to_array<FateWords>({
    {Fate::Starts, "Pods that would start", "to start", Tone::Plain},
    {Fate::Preempted, "Pods that would be preempted", "to preempt", Tone::Bad},
    {Fate::Fails, "Pods that would fail", "to fail", Tone::Bad},
    {Fate::Waits, "Pods that would be left waiting", "left waiting", Tone::Warning},
    {Fate::KeepsRunning, "Pods that would be spared preemption", "spared", Tone::Plain},
});

// Indexed by QueueChange::Kind.
constexpr auto kQueueVerbs = std::to_array<std::string_view>({"create", "change", "drain", "remove"});

class PlanPage {
 public:
  PlanPage(const Style& style, bool in_full) : style_(style), in_full_(in_full) {}

  void add_title(std::string_view title) {
    text_ += (text_.empty() ? "" : "\n") + style_.paint(Tone::Strong, title) + '\n';
  }
  void add_line(std::string_view line, Tone tone = Tone::Plain) { text_ += "  " + style_.paint(tone, line) + '\n'; }

  std::size_t most_rows() const { return in_full_ ? SIZE_MAX : kRowsShown; }

  // `rows` may be only some of `all_rows`.
  void add_table(std::string_view title, const std::vector<Column>& columns, std::vector<TonedRow> rows,
                 std::size_t all_rows) {
    if (rows.empty()) return;
    add_title(title);
    const std::size_t left_out = all_rows - rows.size();
    const std::string table = toned_table(columns, std::move(rows), style_);
    for (const absl::string_view line : absl::StrSplit(table, '\n', absl::SkipEmpty())) {
      text_ += "  " + std::string(line) + '\n';
    }
    if (left_out != 0) add_line(fmt::format("and {} more, which --all lists", left_out));
  }

  void add_first_rows(std::string_view title, const std::vector<Column>& columns, std::vector<TonedRow> rows) {
    const std::size_t all_rows = rows.size();
    rows.resize(std::min(all_rows, most_rows()));
    add_table(title, columns, std::move(rows), all_rows);
  }

  std::string text() && { return std::move(text_); }

 private:
  const Style& style_;
  bool in_full_;
  std::string text_;
};

std::string setting_line(const SettingChange& change) {
  if (change.before.empty()) return fmt::format("+ {}: {}", change.setting, change.after);
  if (change.after.empty()) return fmt::format("- {}: {}", change.setting, change.before);
  return fmt::format("~ {}: {} -> {}", change.setting, change.before, change.after);
}

std::string queue_line(const QueueChange& change) {
  switch (change.kind) {
    case QueueChange::Kind::Create: return fmt::format("+ {} is created", change.path);
    case QueueChange::Kind::Change: return fmt::format("~ {} is changed", change.path);
    case QueueChange::Kind::Remove: return fmt::format("- {} is removed", change.path);
    case QueueChange::Kind::Drain: break;
  }
  return fmt::format("- {} drains: it keeps {}, and takes no new one", change.path,
                     counted(static_cast<std::int64_t>(change.applications), "application"));
}

void add_file_changes(const ChangePlan& plan, PlanPage& page) {
  if (!plan.settings.empty()) page.add_title("Settings");
  for (const SettingChange& change : plan.settings) page.add_line(setting_line(change));
  if (!plan.queues.empty()) page.add_title("Queues");
  for (const QueueChange& queue : plan.queues) {
    page.add_line(queue_line(queue), queue.kind == QueueChange::Kind::Drain ? Tone::Warning : Tone::Plain);
    for (const SettingChange& change : queue.settings) page.add_line("    " + setting_line(change));
  }
}

void add_excess_table(const std::vector<Excess>& excesses, PlanPage& page) {
  std::vector<TonedRow> rows;
  rows.reserve(excesses.size());
  for (const auto& [kind, name, queue, resource, used, limit] : excesses) {
    auto [more, less] = describe_both(resource, used, limit);
    rows.push_back(
        {{queue, kind == "queue" ? "the queue" : fmt::format("{} {}", kind, name), std::move(more), std::move(less)},
         Tone::Warning});
  }
  page.add_first_rows("Over a limit", {{"QUEUE"}, {"WHO"}, {"USED"}, {"LIMIT"}}, std::move(rows));
}

std::string time_until(Duration after) {
  return after < std::chrono::seconds(1) ? "at once" : "in " + brief_duration(after);
}

std::size_t count_pods(const ChangePlan& plan, Fate fate) {
  return static_cast<std::size_t>(std::ranges::count(plan.pods, fate, &PodChange::fate));
}

// This table is never cut short, so that every queue that is affected shows.
void add_queue_table(const ChangePlan& plan, PlanPage& page) {
  const auto is_long = [&](const FateWords& words) { return count_pods(plan, words.fate) > kRowsShown; };
  if (std::ranges::none_of(kFateWords, is_long)) return;
  std::vector<TonedRow> rows;
  for (const auto& [queue, fate, pods, request] : plan.pods_by_queue()) {
    const FateWords& words = *std::ranges::find(kFateWords, fate, &FateWords::fate);
    rows.push_back(
        {{or_dash(queue), fmt::format("{} {}", pods, words.summary), describe_resources(request)}, words.tone});
  }
  const std::size_t all_rows = rows.size();
  page.add_table("Pods affected, by queue", {{"QUEUE"}, {"PODS"}, {"REQUEST"}}, std::move(rows), all_rows);
}

void add_pod_table(const ChangePlan& plan, const std::vector<const PodChange*>& shown, const FateWords& words,
                   PlanPage& page) {
  const bool has_reason = words.fate != Fate::Starts && words.fate != Fate::KeepsRunning;
  std::vector<Column> columns = {{"POD"}, {"QUEUE"}, {"REQUEST"}};
  if (is_event(words.fate)) columns.push_back({"WHEN"});
  columns.push_back({has_reason ? "REASON" : "NODE"});

  std::vector<TonedRow> rows;
  for (const PodChange* listed : shown) {
    const PodChange& change = *listed;
    if (change.fate != words.fate) continue;
    const PodSpec& pod = *change.pod;
    Row cells = {full_name(pod), or_dash(change.queue), describe_resources(pod.requests)};
    if (is_event(words.fate)) {
      cells.push_back(time_until(change.after) +
                      (change.otherwise == change.fate ? ", not " + time_until(change.otherwise_after) : ""));
    }
    cells.push_back(or_dash(has_reason ? change.reason : change.node));
    rows.push_back({std::move(cells), words.tone});
  }
  page.add_table(words.title, columns, std::move(rows), count_pods(plan, words.fate));
}

void add_placement_table(const std::vector<PlacementChange>& placements, PlanPage& page) {
  std::vector<TonedRow> rows;
  rows.reserve(placements.size());
  for (const auto& [application, user, before, after, rejection] : placements) {
    const std::string refusal = rejection.empty() ? "rejected" : rejection;
    rows.push_back({{application, user, before.empty() ? "rejected" : before, after.empty() ? refusal : after},
                    after.empty() ? Tone::Bad : Tone::Plain});
  }
  page.add_first_rows("Applications that would fare differently if submitted again",
                      {{"APPLICATION"}, {"USER"}, {"TODAY"}, {"AFTER THE CHANGE"}}, std::move(rows));
}

std::string plan_summary(const ChangePlan& plan) {
  if (!plan.has_changes()) return "No changes. Scheduling would go on as it does.";
  std::vector<std::string> parts;
  const auto add = [&parts](std::int64_t count, std::string_view noun, std::string_view verb) {
    if (count != 0) parts.push_back(fmt::format("{} {}", counted(count, noun), verb));
  };
  add(std::ssize(plan.settings), "setting", "to change");
  for (std::size_t kind = 0; kind < kQueueVerbs.size(); ++kind) {
    add(std::ranges::count(plan.queues, static_cast<QueueChange::Kind>(kind), &QueueChange::kind), "queue",
        fmt::format("to {}", kQueueVerbs.at(kind)));
  }
  add(std::ssize(plan.excesses), "limit", "exceeded");
  for (const FateWords& words : kFateWords) {
    add(std::ranges::count(plan.pods, words.fate, &PodChange::fate), "pod", words.summary);
  }
  add(std::ssize(plan.placements), "application", "placed differently");
  return fmt::format("Plan: {}.{}", absl::StrJoin(parts, ", "), plan.pods.empty() ? " No pod is affected now." : "");
}

}  // namespace

std::string change_plan_report(const ChangePlan& plan, const Style& style, bool in_full) {
  PlanPage page(style, in_full);
  if (plan.as_of) page.add_title(fmt::format("The cluster as of {}", utc_text(*plan.as_of)));
  add_file_changes(plan, page);
  add_excess_table(plan.excesses, page);
  add_queue_table(plan, page);
  const std::vector<const PodChange*> shown = plan.some_pods(page.most_rows());
  for (const FateWords& words : kFateWords) add_pod_table(plan, shown, words, page);
  add_placement_table(plan.placements, page);
  if (!plan.notes.empty()) page.add_title("Notes");
  for (const std::string& note : plan.notes) page.add_line(note, Tone::Warning);
  page.add_title(plan_summary(plan));
  return std::move(page).text();
}

}  // namespace alicorn::cli
