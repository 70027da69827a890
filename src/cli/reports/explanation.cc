#include "cli/reports/explanation.h"

#include <fmt/format.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/amounts.h"
#include "cli/reports/estimates.h"
#include "cli/reports/pod_groups.h"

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
Lines line_for_each(Json list, const Describe& describe_item) {
  const std::vector<Json> items = list.item_vector();
  Lines lines;
  lines.reserve(items.size());
  for (const Json item : items) lines.push_back(describe_item(item));
  return lines;
}

Lines line_if_set(const std::string& text) { return text.empty() ? Lines() : Lines{text}; }

std::string full_name_of(Json pod) { return pod["namespace"].string() + '/' + pod["name"].string(); }

std::string application_line(Json owner) {
  std::string line = owner["application"].string();
  if (!owner["user"].text().empty()) line += ", of " + owner["user"].string();
  if (!owner["queue"].text().empty()) line += ", in " + owner["queue"].string();
  return line;
}

Lines limit_lines(Json limit) {
  if (!limit) return {};
  const auto amount = [&](std::string_view key) {
    return describe_amount(limit["resource"].string(), limit[key].integer());
  };
  std::string owner = limit["kind"].string() + ' ' + limit["name"].string();
  if (limit["kind"].text() != "queue") owner += " in " + limit["queue"].string();
  Lines lines = {fmt::format("{} uses {} of at most {}, and this needs {} more", owner, amount("used"), amount("limit"),
                             amount("asked"))};
  if (limit["jobAsks"].integer() > limit["asked"].integer())
    lines.push_back("its whole job needs " + amount("jobAsks"));
  if (limit["askedAhead"].integer() > 0) lines.push_back("the jobs before it need " + amount("askedAhead"));
  return lines;
}

Lines node_lines(Json nodes) {
  if (!nodes) return {};
  const std::int64_t total = nodes["total"].integer();
  if (total == 0) return {"the cluster has none"};
  Lines lines = line_for_each(nodes["counts"], [&](Json count) {
    return fmt::format("{} of {}: {}", count["nodes"].integer(), total, count["reason"].string());
  });
  if (!nodes["reserved"].text().empty()) lines.push_back(nodes["reserved"].string() + " is reserved for it");
  return lines;
}

Lines nearest_miss_lines(Json miss) {
  if (!miss) return {};
  std::string line = miss["node"].string();
  const ResourceMap lacking = miss["lacking"].integer_map();
  if (!lacking.empty()) line += " lacks " + describe_quota(lacking, Rounding::Up);
  if (!miss["reason"].text().empty()) line += fmt::format(" ({})", miss["reason"].string());
  return {line};
}

Lines gang_lines(Json gang, const Style& style) {
  Lines lines = line_for_each(gang["groups"], [](Json group) {
    std::string line = fmt::format("{}: {} of {} run ({} each)", group["name"].string(), group["running"].integer(),
                                   group["members"].integer(), describe_resources(group["size"].integer_map()));
    if (group["succeeded"].integer() > 0) line += fmt::format(", {} succeeded", group["succeeded"].integer());
    if (group["placed"].integer() > 0) line += ", room held by " + counted(group["placed"].integer(), "placeholder");
    return line;
  });
  if (gang["deadline"]) lines.push_back("times out " + style.relative(instant_of(gang["deadline"])));
  return lines;
}

std::string holder_name(Json holder) {
  if (holder["foreign"]) return "other schedulers' pods";
  if (holder["application"]) return application_line(holder);
  return holder["queue"] ? holder["queue"].string() : "further queues";
}

std::string holder_line(Json holder) {
  const auto amounts = [&](std::string_view key) { return describe_quota(holder[key].integer_map()); };
  Lines parts;
  if (holder["used"]) parts.push_back(amounts("used"));
  if (holder["placeholders"]) parts.push_back("placeholders hold " + amounts("placeholders"));
  if (holder["held"]) parts.push_back(amounts("held") + " held for waiting pods");
  if (holder["applications"]) parts.push_back(counted(holder["applications"].integer(), "other application"));
  return parts.empty() ? holder_name(holder) : fmt::format("{}: {}", holder_name(holder), fmt::join(parts, "; "));
}

Lines preemption_lines(Json preemption, const Style& style) {
  if (!preemption) return {};
  Lines lines = {preemption["text"].string()};
  const Lines victims = preemption["victims"].strings();
  if (!victims.empty()) lines.push_back("Victims: " + first_few(victims));
  if (preemption["at"]) {
    lines.push_back((victims.empty() ? "Next try: " : "Due to have gone: ") +
                    style.relative(instant_of(preemption["at"])));
  }
  return lines;
}

Lines placement_lines(Json placement) {
  return line_for_each(placement, [](Json step) { return step["rule"].string() + ": " + step["outcome"].string(); });
}

std::string obstacle_parts(Json pod, const Style& style) {
  return labelled("Limit:", limit_lines(pod["limit"]), style) + labelled("Nodes:", node_lines(pod["nodes"]), style) +
         labelled("Nearest miss:", nearest_miss_lines(pod["nodes"]["nearestMiss"]), style);
}

std::string pod_parts(Json pod, const Style& style) {
  const std::string request = describe_resources(pod["request"].integer_map());
  std::string text =
      labelled("Pod:",
               {fmt::format("{}, created {}, asks for {}", full_name_of(pod),
                            style.relative(instant_of(pod["created"])), request == "-" ? "no resources" : request)},
               style);
  // A placeholder's domain is also that of the pod that waits for it, so it is shown only here.
  text += labelled("Topology:", domain_lines(pod["domain"]), style);
  text += obstacle_parts(pod, style) + labelled("Gang:", gang_lines(pod["gang"], style), style);
  for (const Json placeholder : pod["placeholders"].items()) {
    text += labelled("Placeholder:", {placeholder["name"].string() + ": " + placeholder["summary"].string()}, style);
    text += obstacle_parts(placeholder, style);
  }
  text += labelled("Behind:", line_if_set(pod["turnOf"].string()), style);
  text += labelled("Held by:", line_for_each(pod["holders"], holder_line), style);
  const std::int64_t ahead = pod["podsAhead"].integer();
  if (ahead > 0) text += labelled("Ahead of it:", {counted(ahead, "pod") + " in its queue"}, style);
  text += labelled("Policies:", pod["policies"].strings(), style);
  return text + labelled("Preemption:", preemption_lines(pod["preemption"], style), style);
}

std::string remedy_part(Json pod, const Style& style) {
  std::string text;
  for (const std::string& remedy : pod["remedies"].strings()) text += style.paint(Tone::Plain, "  - " + remedy) + '\n';
  return text.empty() ? "" : '\n' + style.paint(Tone::Strong, "What would help:") + '\n' + text;
}

std::string estimate_parts(Json estimate, const Style& style) {
  return labelled("Start:", start_lines(estimate, style), style) + labelled("In line:", place_lines(estimate), style);
}

std::string headline(Json explanation, const Style& style) {
  return style.paint(Tone::Strong, explanation["summary"].string()) + "\n\n";
}

}  // namespace

std::string pod_report(Json explanation, const Style& style) {
  return headline(explanation, style) + labelled("Application:", {application_line(explanation)}, style) +
         estimate_parts(explanation["estimate"], style) +
         labelled("Pod group:", pod_group_lines(explanation["podGroup"], style), style) +
         pod_parts(explanation, style) + labelled("Placement:", placement_lines(explanation["placement"]), style) +
         remedy_part(explanation, style);
}

std::string application_report(Json explanation, Json pod_group, const Style& style) {
  const std::string state =
      fmt::format("{}, with {} placed and {} waiting", explanation["state"].string(),
                  counted(explanation["placedPods"].integer(), "pod"), explanation["waitingPods"].integer());
  std::string text = headline(explanation, style) + labelled("Application:", {application_line(explanation)}, style) +
                     labelled("State:", {state}, style) + estimate_parts(explanation["estimate"], style) +
                     labelled("Pod group:", pod_group_lines(pod_group, style), style) +
                     labelled("Placement:", placement_lines(explanation["placement"]), style);
  for (const Json kind : explanation["waiting"].items()) {
    const Json pod = kind["first"];
    const std::string title = counted(kind["pods"].integer(), "pod") + ": " + pod["summary"].string();
    text += '\n' + style.paint(Tone::Strong, title) + '\n' + pod_parts(pod, style) + remedy_part(pod, style);
  }
  return text;
}

}  // namespace alicorn::cli
