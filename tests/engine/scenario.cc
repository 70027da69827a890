#include "engine/scenario.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>
#include <utility>

#include "base/overloaded.h"
#include "engine/explanation_text.h"

namespace alicorn::test {
namespace {

// "a-1..3" stands for a-1, a-2 and a-3.
Words expand(const std::string& name) {
  const std::size_t dots = name.find("..");
  if (dots == std::string::npos) return {name};
  const std::size_t digits = name.find_last_not_of("0123456789", dots - 1) + 1;
  Words names;
  for (int i = std::stoi(name.substr(digits)); i <= std::stoi(name.substr(dots + 2)); ++i) {
    names.push_back(name.substr(0, digits) + std::to_string(i));
  }
  return names;
}

// A placeholder's own name is a hash.
std::string label_of(const PodSpec& pod) {
  const Membership& membership = pod.membership;
  return membership.placeholder ? membership.application_id + "/" + membership.task_group : pod.name;
}

std::string describe(const ClusterView& view, const PodRow& pod) {
  std::string text = label_of(*pod.spec);
  if (pod.node)
    text += " is on " + view.nodes[*pod.node].spec->name + (pod.took_over ? ", in a placeholder's stead" : "");
  if (!pod.claim) return pod.node ? text : text + " has no claim";
  const std::array kinds = {" has reserved ", " preempts on ", " swaps on "};
  text += kinds.at(std::to_underlying(pod.claim->kind)) + view.nodes[pod.claim->node].spec->name;
  for (const PodSpecPtr& victim : pod.claim->victims) text += ", awaits " + label_of(*victim);
  return text;
}

std::string describe(const Record& record) {
  const std::array types = {"", "request", "app", "node", "queue", "usage"};
  const std::array changes = {"note", "set", "add", "remove"};
  return fmt::format("{} {} {} {}{}", types.at(std::to_underlying(record.type)), record.object,
                     changes.at(std::to_underlying(record.change)), std::to_underlying(record.detail),
                     record.message.empty() ? "" : ": " + record.message);
}

Words describe_usage(const ClusterView& view) {
  Words lines;
  for (MeterRow meter : view.meters) {
    lines.push_back(fmt::format("{} in {}: {} core-seconds over {}", meter.user, meter.queue,
                                meter.resource_seconds[kVcore] / 1000, format_duration(view.now - meter.since)));
  }
  for (const ApplicationRow& application : view.applications) {
    const auto add = [&](std::string_view kind, const ResourceSeconds& seconds) {
      for (const auto& [type, sum] : seconds)
        lines.push_back(fmt::format("{} {} on {}: {}", application.id, kind, type, spell(sum)));
    };
    add("usage", application.resource_history.usage);
    add("preempted", application.resource_history.preempted);
    add("placeholders", application.resource_history.placeholders);
  }
  return lines;
}

std::string describe(const QueueRow& queue) {
  std::string text = fmt::format("{} uses {}", queue.path, spell(queue.used));
  if (queue.parent && !queue.quota.max.empty()) text += ", max " + spell(queue.quota.max);
  if (!queue.quota.guaranteed.empty()) text += ", guaranteed " + spell(queue.quota.guaranteed);
  if (queue.quota.max_applications != 0) text += fmt::format(", {} applications", queue.quota.max_applications);
  return text + (queue.is_managed ? "" : ", dynamic") + (queue.draining ? ", draining" : "");
}

std::string describe(const ApplicationRow& application) {
  std::string text = fmt::format("{} is {}", application.id, name_of(application.state));
  if (!application.queue.empty()) text += " in " + application.queue;
  if (!application.charged_group.empty()) text += ", charged to " + application.charged_group;
  if (!application.gang) return text;
  for (const TaskGroupRow& group : application.gang->groups) {
    text += fmt::format("; {}: {} made, {} replaced, {} timed out", group.name, group.count, group.replaced,
                        group.timed_out);
  }
  return text;
}

std::vector<std::pair<std::string, std::string>> waits_in(const ClusterView& view) {
  std::vector<std::pair<std::string, std::string>> waits;
  for (const PodRow& pod : view.pods) {
    if (pod.wait) waits.emplace_back(label_of(*pod.spec), view.waits[*pod.wait].message);
  }
  return waits;
}

void describe_each(const std::string& kind, const ClusterView& view,
                   const std::function<void(const std::string&, std::string)>& add) {
  if (kind == "queues") {
    for (const QueueRow& queue : view.queues) add(queue.path, describe(queue));
  } else if (kind == "apps") {
    for (const ApplicationRow& application : view.applications) add(application.id, describe(application));
    for (const auto& application : view.finished) add(application->id, describe(*application));
    for (const auto& application : view.rejected) add(application->id, describe(*application));
  } else if (kind == "nodes") {
    for (const NodeRow& node : view.nodes) add(node.spec->name, node.spec->name + " has free " + spell(node.free));
  } else if (kind == "waits") {
    for (const auto& [name, message] : waits_in(view)) add(name, fmt::format("wait {}: {}", name, message));
  } else if (kind == "pods") {
    for (const PodRow& pod : view.pods) add(label_of(*pod.spec), describe(view, pod));
  } else if (kind == "usage") {
    for (const std::string& line : describe_usage(view)) add("", line);
  } else {
    throw std::invalid_argument("cannot show " + kind);
  }
}

}  // namespace

Scenario::Scenario() {
  cluster_.configure("");
  cluster_.put(NamespaceSpec{.name = "default"});
  cluster_.relist();
}

std::vector<std::string> Scenario::play(const std::string& line) {
  Words words = absl::StrSplit(line, ' ', absl::SkipEmpty());
  words.resize(std::max<std::size_t>(words.size(), 2));
  const Words rest(words.begin() + 2, words.end());
  if (words[0] == "reload") {
    draft_ = {};
  } else if (words[0] == "queue") {
    draft_.add_queue(words[1], absl::StrJoin(rest, " "));
  } else if (words[0] == "partition") {
    draft_.add_partition_keys(line.substr(words[0].size()));
  } else {
    if (std::exchange(draft_changed_, false)) {
      const std::string problem = cluster_.configure(draft_.yaml());
      if (!problem.empty()) throw std::invalid_argument(problem);
    }
    if (words[0] == "show" || words[0] == "explain" || words[0] == "sleep") settle();
    for (const std::string& subject : expand(words[1])) run(words[0], subject, rest);
    settle();
    return std::exchange(output_, {});
  }
  draft_changed_ = true;
  return {};
}

void Scenario::run(const std::string& command, const std::string& subject, const Words& rest) {
  const std::map<std::string, std::function<void()>> commands = {
      {"apply", [] {}},
      {"node", [&] { put_node(subject, rest); }},
      {"remove", [&] { cluster_.remove_node(subject); }},
      {"pod", [&] { put_pod(subject, rest); }},
      {"finish", [&] { cluster_.remove_pod(real_name(subject)); }},
      {"budget",
       [&] {
         DisruptionBudgetSpec budget{.namespace_name = "default", .name = subject};
         edit(budget, rest);
         cluster_.put(std::move(budget));
       }},
      {"opt-out", [&] { cluster_.put(PriorityClassSpec{.name = subject, .allows_preemption = false}); }},
      {"disable",
       [&] {
         (subject == "gangs" ? cluster_.settings.gangs : cluster_.settings.reservations) = false;
         cluster_.configure(draft_.yaml());
       }},
      {"namespace",
       [&] {
         NamespaceSpec space{.name = subject};
         edit(space, rest);
         cluster_.put(space);
       }},
      {"spark", [&] { report_spark_job(subject, rest); }},
      {"groups", [&] { answer_lookup(subject, rest); }},
      {"serve", [&] { cluster_.serve_claim("default/" + subject); }},
      {"detach", [&] { cluster_.remove_storage(Source::Attachments, subject); }},
      {"answer", [&] { answer(subject, rest); }},
      {"sleep", [&] { sleep(parse_duration(subject).value()); }},
      {"relist",
       [&] {
         modes_.erase("silent-watch");
         cluster_.relist();
       }},
      {"restart", [&] { restart(); }},
      {"stand-by",
       [&] {
         restart();
         cluster_.unheard.emplace_front(StandingBy{});
       }},
      {"take-over", [&] { cluster_.unheard.emplace_back(TakingOver{}); }},
      {"mode", [&] { modes_.insert(subject); }},
      {"end", [&] { modes_.erase(subject); }},
      {"explain", [&] { explain(subject, rest); }},
      {"show", [&] { show(subject, rest); }}};
  if (commands.contains(command)) {
    commands.at(command)();
  } else {
    put_storage(cluster_, command, subject, rest);
  }
}

void Scenario::put_node(const std::string& name, const Words& words) {
  NodeSpec node{.name = name, .capacity = {{"pods", 110}}};
  if (cluster_.nodes().contains(name)) node = *cluster_.nodes().at(name);
  edit(node, words);
  cluster_.put(std::move(node));
}

void Scenario::put_pod(const std::string& name, const Words& words) {
  PodSpec pod{.namespace_name = "default",
              .name = name,
              .membership = {.application_id = name.substr(0, name.find('-'))},
              .requests = {{"pods", 1}, {"vcore", 1000}}};
  if (cluster_.pods().contains(name)) pod = *cluster_.pods().at(name);
  edit(pod, words);
  cluster_.put(std::move(pod));
}

void Scenario::answer(const std::string& pod, const Words& words) {
  const std::map<std::string, WriteOutcome> outcomes = {{"landed", WriteOutcome::Landed},
                                                        {"conflict", WriteOutcome::Overtaken},
                                                        {"refused", WriteOutcome::Refused},
                                                        {"throttled", WriteOutcome::NotTried},
                                                        {"unclear", WriteOutcome::Unclear}};
  const Bind bind = unanswered_.at(pod);
  unanswered_.erase(pod);
  cluster_.unheard.emplace_front(WriteEnded{.id = bind.id,
                                            .outcome = outcomes.at(words.at(0)),
                                            .retry_after = parse_duration(words.back()).value_or(Duration()),
                                            .detail = "denied by a policy"});
  if (words[0] == "landed") cluster_.carry_out(bind);
}

void Scenario::report_spark_job(const std::string& name, const Words& words) {
  SparkJobSpec job{.namespace_name = "default", .name = name, .run = words.at(0)};
  if (words.at(1) == "COMPLETED") job.verdict = ApplicationState::Completed;
  if (words.at(1) == "FAILED") job.verdict = ApplicationState::Failed;
  cluster_.unheard.emplace_back(SparkJobSeen{std::make_shared<const SparkJobSpec>(std::move(job))});
}

void Scenario::answer_lookup(const std::string& user, const Words& groups) {
  GroupsLookedUp answer{.user = user, .groups = groups};
  if (groups.empty()) answer.groups = std::unexpected("the directory is down");
  cluster_.unheard.emplace_back(std::move(answer));
}

void Scenario::sleep(Duration duration) {
  const Instant until = cluster_.now + duration;
  while (wake_ <= until) {
    cluster_.now = wake_;
    settle();
  }
  cluster_.now = until;
}

void Scenario::restart() {
  engine_ = Engine();
  unanswered_.clear();
  modes_.erase("silent-watch");
  cluster_.unheard.clear();
  cluster_.relist();
}

void Scenario::show(const std::string& kind, const Words& names) {
  const auto add = [&](const std::string& name, std::string text) {
    if (names.empty() || std::ranges::find(names, name) != names.end()) output_.push_back(std::move(text));
  };
  if (kind == "records") {
    for (const Record& record : std::exchange(records_, {})) add(record.object, describe(record));
  } else {
    describe_each(kind, engine_.view(ViewScope::Full), add);
  }
}

// "explain POD [PART]" or "explain app ID"
void Scenario::explain(const std::string& subject, const Words& words) {
  Words lines = {"unknown"};
  if (subject == "app") {
    if (const auto answer = engine_.explain_application(words.at(0))) lines = lines_of(*answer);
  } else if (const auto answer = engine_.explain_pod("default", subject)) {
    lines = lines_of(*answer, cluster_.now);
    if (words == Words{"preemption"}) lines = {answer->preemption.value().text};
  }
  output_.insert(output_.end(), lines.begin(), lines.end());
}

// Of a group's placeholders, one that is bound.
std::string Scenario::real_name(const std::string& name) const {
  for (const auto& [real, pod] : cluster_.pods()) {
    if (label_of(*pod) == name && !pod->node_name.empty()) return real;
  }
  return name;
}

void Scenario::settle() {
  const auto can_be_heard = [&](const Fact& fact) {
    return !modes_.contains("silent-watch") || std::holds_alternative<WriteEnded>(fact);
  };
  for (bool more = true; more;) {
    std::vector<Fact> facts = {TimeIs{cluster_.now}};
    std::ranges::copy_if(cluster_.unheard, std::back_inserter(facts), can_be_heard);
    std::erase_if(cluster_.unheard, can_be_heard);
    wake_ = kNever;
    for (const Effect& effect : engine_.step(facts)) take(effect);
    std::ranges::move(engine_.take_report().records, std::back_inserter(records_));
    for (const std::string& fault : engine_.audit()) throw std::logic_error(fault);
    more = wake_ <= cluster_.now || std::ranges::any_of(cluster_.unheard, can_be_heard);
  }
  report_new_waits();
}

bool Scenario::is_shown(const PostEvent& event) const {
  const bool is_warning = event.type == EventType::Warning && event.reason != "FailedScheduling";
  return modes_.contains("events") || modes_.contains("events-" + event.reason) ||
         (modes_.contains("warnings") && is_warning);
}

template <typename Write>
bool Scenario::attempt(const Write& write, const std::string& verb, const std::string& subject) {
  const bool refused = modes_.contains("refuse-" + verb) || modes_.contains("refuse-" + verb + "-" + subject);
  if (modes_.contains("misroute-" + verb)) {
    output_.push_back(fmt::format("{} {}: not found", verb, subject));
    cluster_.unheard.emplace_back(WriteEnded{.id = write.id, .outcome = WriteOutcome::Overtaken});
    return false;
  }
  if (!modes_.contains("quiet-" + verb))
    output_.push_back(fmt::format("{} {}{}", verb, subject, refused ? ": refused" : ""));
  const WriteOutcome outcome = refused ? WriteOutcome::Refused : cluster_.carry_out(write);
  cluster_.unheard.emplace_back(WriteEnded{.id = write.id, .outcome = outcome, .detail = "denied by a policy"});
  return outcome == WriteOutcome::Landed;
}

void Scenario::take(const Effect& effect) {
  const auto carry_out = [&](const auto& write) {
    cluster_.unheard.emplace_back(WriteEnded{.id = write.id, .outcome = cluster_.carry_out(write)});
  };
  std::visit(
      Overloaded{[&](const Bind& bind) {
                   output_.push_back(fmt::format("bind {} {}", label_of(*bind.pod), bind.node));
                   reported_waiting_.erase(bind.pod->uid);
                   if (modes_.contains("manual-binds")) {
                     unanswered_.insert_or_assign(bind.pod->name, bind);
                   } else {
                     carry_out(bind);
                   }
                 },
                 [&](const CreatePlaceholder& write) {
                   attempt(write, "create",
                           write.owner->membership.application_id + "/" + write.gang->groups[write.group].name);
                 },
                 [&](const MarkVictim& write) { attempt(write, "preempt", label_of(*write.pod)); },
                 [&](const DeletePod& write) {
                   if (attempt(write, "delete", label_of(*write.pod)) && !modes_.contains("slow-exits"))
                     cluster_.remove_pod(write.pod->name);
                 },
                 [&](const SetWaitingCondition& write) {
                   if (modes_.contains("conditions")) {
                     output_.push_back(fmt::format("mark {} {}", label_of(*write.pod), write.condition.reason));
                   }
                   carry_out(write);
                 },
                 [&](const FailPod& write) {
                   output_.push_back(fmt::format("fail {}: {}", write.pod->name, write.message));
                   carry_out(write);
                 },
                 [&](const PostEvent& event) {
                   if (!is_shown(event)) return;
                   output_.push_back(fmt::format("event {} {}: {}", event.regarding.name, event.reason, event.note));
                 },
                 [&](const LookUpGroups& lookup) { output_.push_back("look up " + lookup.user); },
                 [&](const ReserveVolume& write) {
                   output_.push_back(fmt::format("reserve {} for {}", write.volume->key, write.claim->key));
                   carry_out(write);
                 },
                 [&](const SelectNode& write) {
                   output_.push_back(fmt::format("select {} for {}", write.node, write.claim->key));
                   carry_out(write);
                 },
                 [&](const WakeAt& wake) { wake_ = wake.when; }},
      effect);
}

void Scenario::report_new_waits() {
  const ClusterView view = engine_.view(ViewScope::Full);
  std::vector<std::pair<std::string, Words>> by_message;
  for (const PodRow& pod : view.pods) {
    if (!pod.wait || !reported_waiting_.insert(pod.spec->uid).second || modes_.contains("no-waits")) continue;
    const std::string& message = view.waits[*pod.wait].message;
    if (by_message.empty() || by_message.back().first != message) by_message.emplace_back(message, Words());
    by_message.back().second.push_back(label_of(*pod.spec));
  }
  for (const auto& [message, pods] : by_message) {
    output_.push_back(fmt::format("wait {}: {}", absl::StrJoin(pods, " "), message));
  }
}

}  // namespace alicorn::test
