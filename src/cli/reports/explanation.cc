#include "cli/reports/explanation.h"

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/amounts.h"

namespace alicorn::cli {
namespace {

using Lines = std::vector<std::string>;

// Returns an empty string if there are no lines.
std::string labelled(std::string_view label, const Lines& lines, const Style& style) {
  std::string text;
  for (const std::string& line : lines) {
    text += text.empty() ? style.paint(Tone::Strong, fmt::format("{:<14}", label)) : std::string(14, ' ');
    text += style.paint(Tone::Plain, line) + '\n';
  }
  return text;
}

template <typename Describe>
Lines line_for_each(const Json& list, const Describe& describe_item) {
  const std::vector<Json> items = list.items();
  Lines lines;
  lines.reserve(items.size());
  for (const Json& item : items) lines.push_back(describe_item(item));
  return lines;
}

Lines line_if_set(const std::string& text) { return text.empty() ? Lines() : Lines{text}; }

std::string full_name_of(const Json& pod) { return pod["namespace"].text() + '/' + pod["name"].text(); }

std::string application_line(const Json& owner) {
  std::string line = owner["application"].text();
  if (!owner["user"].text().empty()) line += ", of " + owner["user"].text();
  if (!owner["queue"].text().empty()) line += ", in " + owner["queue"].text();
  return line;
}

Lines limit_lines(const Json& limit) {
  if (!limit.present()) return {};
  const auto amount = [&](std::string_view key) {
    return describe_amount(limit["resource"].text(), limit[key].integer());
  };
  std::string owner = limit["kind"].text() + ' ' + limit["name"].text();
  if (limit["kind"].text() != "queue") owner += " in " + limit["queue"].text();
  return {fmt::format("{} uses {} of at most {}, and this needs {} more", owner, amount("used"), amount("limit"),
                      amount("asked"))};
}

Lines node_lines(const Json& nodes) {
  if (!nodes.present()) return {};
  const std::int64_t total = nodes["total"].integer();
  if (total == 0) return {"the cluster has none"};
  Lines lines = line_for_each(nodes["counts"], [&](const Json& count) {
    return fmt::format("{} of {}: {}", count["nodes"].integer(), total, count["reason"].text());
  });
  if (!nodes["reserved"].text().empty()) lines.push_back(nodes["reserved"].text() + " is reserved for it");
  return lines;
}

Lines nearest_miss_lines(const Json& miss) {
  if (!miss.present()) return {};
  std::string line = miss["node"].text();
  const ResourceMap lacking = miss["lacking"].resources();
  if (!lacking.empty()) line += " lacks " + describe_quota(lacking);
  if (!miss["reason"].text().empty()) line += fmt::format(" ({})", miss["reason"].text());
  return {line};
}

Lines gang_lines(const Json& gang, const Style& style) {
  Lines lines = line_for_each(gang["groups"], [](const Json& group) {
    return fmt::format("{}: {} of {} have room ({} each)", group["name"].text(),
                       group["placed"].integer() + group["replaced"].integer(), group["members"].integer(),
                       describe_resources(group["size"].resources()));
  });
  if (gang["deadline"].present()) lines.push_back("times out " + style.relative(instant_of(gang["deadline"])));
  return lines;
}

Lines preemption_lines(const Json& preemption, const Style& style) {
  if (!preemption.present()) return {};
  Lines lines = {preemption["text"].text()};
  const Lines victims = texts_of(preemption["victims"]);
  if (!victims.empty()) lines.push_back("Victims: " + first_few(victims));
  if (preemption["at"].present()) {
    lines.push_back((victims.empty() ? "Next try: " : "Due to have gone: ") +
                    style.relative(instant_of(preemption["at"])));
  }
  return lines;
}

Lines placement_lines(const Json& placement) {
  return line_for_each(placement, [](const Json& step) { return step["rule"].text() + ": " + step["outcome"].text(); });
}

std::string obstacle_parts(const Json& pod, const Style& style) {
  return labelled("Limit:", limit_lines(pod["limit"]), style) + labelled("Nodes:", node_lines(pod["nodes"]), style) +
         labelled("Nearest miss:", nearest_miss_lines(pod["nodes"]["nearestMiss"]), style);
}

std::string pod_parts(const Json& pod, const Style& style) {
  const std::string request = describe_resources(pod["request"].resources());
  std::string text =
      labelled("Pod:",
               {fmt::format("{}, created {}, asks for {}", full_name_of(pod),
                            style.relative(instant_of(pod["created"])), request == "-" ? "no resources" : request)},
               style);
  text += obstacle_parts(pod, style) + labelled("Gang:", gang_lines(pod["gang"], style), style);
  for (const Json& placeholder : pod["placeholders"].items()) {
    text += labelled("Placeholder:", {placeholder["name"].text() + ": " + placeholder["summary"].text()}, style);
    text += obstacle_parts(placeholder, style);
  }
  text += labelled("Turn of:", line_if_set(pod["turnOf"].text()), style);
  const auto holding = [](const Json& holder) {
    // Holders in other namespaces are summed up by queue.
    return (holder["application"].present() ? application_line(holder) : holder["queue"].text()) + ": " +
           describe_quota(holder["used"].resources());
  };
  text += labelled("Held by:", line_for_each(pod["holders"], holding), style);
  const std::int64_t ahead = pod["podsAhead"].integer();
  if (ahead > 0) text += labelled("Ahead of it:", {counted(ahead, "pod") + " in its queue"}, style);
  return text + labelled("Preemption:", preemption_lines(pod["preemption"], style), style);
}

std::string remedy_part(const Json& pod, const Style& style) {
  std::string text;
  for (const std::string& remedy : texts_of(pod["remedies"])) text += style.paint(Tone::Plain, "  - " + remedy) + '\n';
  return text.empty() ? "" : '\n' + style.paint(Tone::Strong, "What would help:") + '\n' + text;
}

std::string headline(const Json& explanation, const Style& style) {
  return style.paint(Tone::Strong, explanation["summary"].text()) + "\n\n";
}

}  // namespace

std::string pod_report(const Json& explanation, const Style& style) {
  return headline(explanation, style) + labelled("Application:", {application_line(explanation)}, style) +
         pod_parts(explanation, style) + labelled("Placement:", placement_lines(explanation["placement"]), style) +
         remedy_part(explanation, style);
}

std::string application_report(const Json& explanation, const Style& style) {
  const std::string state =
      fmt::format("{}, with {} placed and {} waiting", explanation["state"].text(),
                  counted(explanation["placedPods"].integer(), "pod"), explanation["waitingPods"].integer());
  std::string text = headline(explanation, style) + labelled("Application:", {application_line(explanation)}, style) +
                     labelled("State:", {state}, style) +
                     labelled("Placement:", placement_lines(explanation["placement"]), style);
  for (const Json& kind : explanation["waiting"].items()) {
    const Json pod = kind["first"];
    const std::string title = counted(kind["pods"].integer(), "pod") + ": " + pod["summary"].text();
    text += '\n' + style.paint(Tone::Strong, title) + '\n' + pod_parts(pod, style) + remedy_part(pod, style);
  }
  return text;
}

}  // namespace alicorn::cli
