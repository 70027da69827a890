#include "harness/scenario.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <stdexcept>
#include <utility>

#include "harness/device_words.h"
#include "harness/explanation_text.h"
#include "harness/group_words.h"
#include "harness/laws/violation.h"
#include "harness/streams.h"
#include "harness/view_text.h"
#include "model/milestone.h"

namespace alicorn::test {
namespace {

using Commands = std::map<std::string_view, std::function<void()>>;

// Far more than any story needs, so an engine that takes them all is going round in circles.
constexpr int kMostStepsToRest = 1000;
// Longer than any time-out of a story. Events do not count as writes: they are renewed for ever.
constexpr Duration kSilenceAtRest = std::chrono::minutes(30);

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

bool run_one_of(const Commands& commands, const std::string& command) {
  const auto found = commands.find(command);
  if (found != commands.end()) found->second();
  return found != commands.end();
}

bool is_fault(const std::string& mode) {
  return mode.starts_with("manual-") || mode.starts_with("refuse-") || mode.starts_with("misroute-") ||
         mode == "silent-watch" || mode == "slow-exits" || mode == "slow-claims";
}

}  // namespace

Scenario::Scenario(Scrutiny scrutiny) : scrutiny_(scrutiny) {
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
  const Commands commands = {
      {"apply", [] {}},
      {"mode", [&] { modes_.insert(subject); }},
      {"end", [&] { modes_.erase(subject); }},
      {"explain", [&] { explain(subject, rest); }},
      {"follow", [&] { follow(subject, rest.at(0)); }},
      {"show", [&] { show(subject, rest); }},
      {"sleep", [&] { sleep(parse_duration(subject).value()); }},
      {"rest", [&] { come_to_rest(); }},
      {"step",
       [&] {
         Words order = rest;
         if (!subject.empty()) order.insert(order.begin(), subject);
         step(order);
       }},
      {"delay", [&] { server_.delay(subject); }},
      {"land", [&] { server_.land(subject); }},
      {"answer", [&] { server_.answer(subject, rest.at(0), parse_duration(rest.back()).value_or(Duration())); }},
      {"groups", [&] { answer_lookup(subject, rest); }},
      {"relist",
       [&] {
         modes_.erase("silent-watch");
         subject.empty() ? cluster_.relist() : cluster_.relist(source_of_stream(subject));
       }},
      {"restart", [&] { restart(); }},
      {"laws",
       [&] {
         scrutiny_ = Scrutiny::Laws;
         restart();
       }},
      {"stand-by",
       [&] {
         restart();
         cluster_.unheard.emplace_front(StandingBy{});
       }},
      {"take-over", [&] { cluster_.unheard.emplace_back(TakingOver{}); }},
      {"start-standby", [&] { start_standby(); }},
      {"fail-over", [&] { fail_over(); }}};
  if (!run_one_of(commands, command) && !change_cluster(command, subject, rest) &&
      !put_device_object(cluster_, command, subject, rest)) {
    put_storage(cluster_, command, subject, rest);
  }
}

bool Scenario::change_cluster(const std::string& command, const std::string& subject, const Words& rest) {
  const Commands commands = {
      {"node", [&] { put_node(subject, rest); }},
      {"pod", [&] { put_pod(subject, rest); }},
      {"finish", [&] { finish(subject, rest); }},
      {"succeed", [&] { cluster_.succeed(subject); }},
      {"group", [&] { put_group(subject, rest); }},
      {"job", [&] { put_job(subject, rest); }},
      {"remove", [&] { remove(subject, rest); }},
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
      {"set", [&] { change_setting(subject, rest); }},
      {"namespace",
       [&] {
         NamespaceSpec space{.name = subject};
         edit(space, rest);
         cluster_.put(space);
       }},
      {"spark", [&] { report_spark_job(subject, rest); }},
      {"serve", [&] { cluster_.serve_claim(storage_key("claim", subject)); }},
      {"free", [&] { cluster_.tidy_claims(subject); }},
      {"detach", [&] { cluster_.remove_storage(Source::Attachments, subject); }}};
  return run_one_of(commands, command);
}

void Scenario::remove(const std::string& subject, const Words& words) {
  if (words.empty()) {
    cluster_.remove_node(subject);
  } else if (subject == "group") {
    cluster_.remove_group(words[0]);
  } else if (subject == "job") {
    cluster_.remove_job(words[0]);
  } else if (!remove_device_object(cluster_, subject, words[0])) {
    cluster_.remove_storage(storage_source(subject), storage_key(subject, words[0]));
  }
}

void Scenario::put_group(const std::string& name, const Words& words) {
  PodGroupSpec group{.key = {.namespace_name = "default", .name = name}};
  if (cluster_.groups().contains(name)) {
    group = *cluster_.groups().at(name);
    group.was_edited = true;
  }
  edit(group, words);
  cluster_.put(std::move(group));
}

void Scenario::put_job(const std::string& name, const Words& words) {
  JobSpec job{.namespace_name = "default",
              .name = name,
              .group = PodGroupKey{.namespace_name = "default", .name = name.substr(0, name.find('-'))}};
  if (cluster_.groups().contains(job.group->name)) job.group = cluster_.groups().at(job.group->name)->key;
  edit(job, words, cluster_.now);
  cluster_.put(std::move(job));
}

void Scenario::change_setting(const std::string& name, const Words& words) {
  if (name == "daemon-namespaces") {
    cluster_.settings.daemon_set_namespaces = words;
  } else if (name == "gang-members") {
    cluster_.settings.max_gang_members = std::stol(words.at(0));
  } else if (name == "hold-percent") {
    cluster_.settings.holds.most_nodes_percent = std::stoul(words.at(0));
  } else if (name == "hold-stall") {
    cluster_.settings.holds.stall_timeout = parse_duration(words.at(0)).value();
  } else if (name == "device-classes") {
    cluster_.settings.device_classes = pairs_of(words.at(0));
  } else if (name == "levels") {
    cluster_.settings.topology_levels = words;
  } else if (name == "scheduler-names") {
    cluster_.settings.scheduler_names.all = words;
  } else if (name == "group-start") {
    cluster_.settings.pod_groups.start_timeout = parse_duration(words.at(0)).value();
  } else if (name == "group-recovery") {
    cluster_.settings.pod_groups.recovery_timeout = parse_duration(words.at(0)).value();
  } else {
    throw std::invalid_argument("unknown setting: " + name);
  }
  cluster_.configure(draft_.yaml());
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
              .membership = Membership{.application_id = name.substr(0, name.find('-'))},
              .requests = {{"pods", 1}, {"vcore", 1000}}};
  const auto known = cluster_.pods().find(real_name(name, /*terminating=*/false));
  if (known != cluster_.pods().end()) pod = *known->second;
  edit(pod, words);
  cluster_.put(std::move(pod));
}

void Scenario::finish(const std::string& name, const Words& words) {
  if (cluster_.succeeded().contains(name)) cluster_.remove_pod(name);
  if (name != "*") {
    server_.end_pod(real_name(name, words == Words{"terminating"}));
    return;
  }
  while (!cluster_.pods().empty()) cluster_.remove_pod(std::string(cluster_.pods().begin()->first));
}

// Of a group's placeholders, one that is terminating if that is asked for, or else a bound one if there is any.
std::string Scenario::real_name(const std::string& name, bool terminating) const {
  if (!name.contains('/') && !terminating) return name;
  const PodSpec* best = nullptr;
  for (const auto& [real, pod] : cluster_.pods()) {
    if ((terminating && !pod->deleting) || label_of(*pod) != name) continue;
    if (best == nullptr || (best->node_name.empty() && !pod->node_name.empty())) best = pod.get();
  }
  if (best == nullptr) throw NoSuchSubject("such pod as " + name);
  return best->name;
}

void Scenario::report_spark_job(const std::string& name, const Words& words) {
  SparkJobSpec job{.namespace_name = "default", .name = name, .run = words.at(0)};
  if (words.at(1) == "COMPLETED") job.verdict = ApplicationState::Completed;
  if (words.at(1) == "FAILED") job.verdict = ApplicationState::Failed;
  cluster_.unheard.emplace_back(SparkJobSeen{std::make_shared<const SparkJobSpec>(std::move(job))});
}

void Scenario::answer_lookup(const std::string& user, const Words& groups) {
  if (open_lookups_.erase(user) == 0) throw NoSuchSubject("lookup of " + user);
  GroupsLookedUp answer{.user = user, .groups = groups};
  if (groups.empty()) answer.groups = std::unexpected("the directory is down");
  cluster_.unheard.emplace_back(std::move(answer));
}

void Scenario::restart() {
  leader_ = Referee(scrutiny_);
  server_.drop_all_writes();
  open_lookups_.clear();
  modes_.erase("silent-watch");
  cluster_.unheard.clear();
  cluster_.relist();
}

void Scenario::start_standby() {
  standby_.emplace(scrutiny_);
  standby_->step(std::vector<Fact>{TimeIs{cluster_.now}, StandingBy{}});
  cluster_.relist();
}

void Scenario::fail_over() {
  if (!standby_) throw NoSuchSubject("standby");
  restart();
  leader_ = std::move(*std::exchange(standby_, std::nullopt));
  open_lookups_ = leader_.open_lookups();
  cluster_.unheard.emplace_front(TakingOver{});
}

void Scenario::show(const std::string& kind, const Words& names) {
  const auto add = [&](const std::string& name, std::string text) {
    if (names.empty() || std::ranges::find(names, name) != names.end()) output_.push_back(std::move(text));
  };
  if (kind == "records") {
    for (const Record& record : std::exchange(records_, {})) add(record.object.string(), describe_record(record));
  } else {
    describe_each(kind, leader_.engine().view(ViewScope::Full), add);
  }
}

// "explain POD [PART]" or "explain app ID"
void Scenario::explain(const std::string& subject, const Words& words) {
  const auto pod = cluster_.pods().find(subject);
  const std::string namespace_name = pod != cluster_.pods().end() ? pod->second->namespace_name : "default";
  Words lines = {"unknown"};
  if (subject == "app") {
    if (const auto answer = leader_.engine().explain_application(words.at(0))) lines = lines_of(*answer);
  } else if (const auto answer = leader_.engine().explain_pod(namespace_name, subject)) {
    lines = lines_of(*answer, cluster_.now);
    if (words == Words{"preemption"}) lines = {answer->preemption.value().text};
  }
  output_.insert(output_.end(), lines.begin(), lines.end());
}

RemedyFollower Scenario::follower_for(const std::string& pod) {
  const auto settle_by_itself = [this] {
    const bool is_manual = modes_.erase("manual-steps") != 0;
    settle();
    if (is_manual) modes_.insert("manual-steps");
  };
  if (!cluster_.unheard.empty()) settle_by_itself();
  return {{.engine = leader_.engine(),
           .cluster = cluster_,
           .draft = draft_,
           .settle = settle_by_itself,
           .rest = [this] { come_to_rest(); }},
          pod};
}

void Scenario::follow(const std::string& pod, const std::string& kind) {
  RemedyFollower follower = follower_for(pod);
  if (const auto remedies = follower.remedies(); remedies.contains(kind))
    output_.push_back("follows: " + remedies.at(kind));
  follower.follow(kind);
}

void Scenario::report_new_waits() {
  if (modes_.contains("no-waits") && scrutiny_ != Scrutiny::Totals) return;  // It spares random runs a view.
  const ClusterView view = leader_.engine().view(ViewScope::Full);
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

void Scenario::sleep(Duration duration) {
  const Instant until = cluster_.now + duration;
  while (wake_ <= until && !modes_.contains("manual-steps")) {
    cluster_.now = wake_;
    settle();
  }
  cluster_.now = until;
}

void Scenario::settle() {
  if (modes_.contains("manual-steps")) return;
  Words silenced;
  if (modes_.contains("silent-watch")) {
    silenced = {"queues=0"};
    for (const Source source : kSources) silenced.push_back(fmt::format("{}=0", stream_of(source)));
  }
  const auto can_be_heard = [&](const Fact& fact) { return silenced.empty() || stream_of(fact) == kAnswerStream; };
  int steps = 0;
  do {
    require(++steps < kMostStepsToRest, "the engine does not let time pass");
    step(silenced);
    if (!modes_.contains("slow-claims")) cluster_.tidy_claims();
  } while (wake_ <= cluster_.now || std::ranges::any_of(cluster_.unheard, can_be_heard));
  report_new_waits();
}

void Scenario::come_to_rest() {
  std::erase_if(modes_, is_fault);
  server_.serve_all_writes();
  Instant last_write = cluster_.now;
  for (int steps = 0;; ++steps) {
    require(steps < kMostStepsToRest, "the engine does not come to rest");
    const std::size_t writes_before = server_.writes_received();
    step({});
    server_.run_controllers();
    while (!open_lookups_.empty()) answer_lookup(std::string(*open_lookups_.begin()), {"ops"});
    if (server_.writes_received() != writes_before) last_write = cluster_.now;
    if (!cluster_.unheard.empty()) continue;
    if (wake_ > last_write + kSilenceAtRest) break;
    cluster_.now = wake_;
  }
  leader_.expect_rest(cluster_);
}

void Scenario::step(const Words& order) {
  server_.serve_prompt_writes();
  std::vector<Fact> facts = take_batch(cluster_.unheard, order);
  facts.insert(facts.begin(), TimeIs{cluster_.now});
  const std::uint64_t work_before = leader_.engine().work_done();
  const std::clock_t start = std::clock();
  Referee::Step step = leader_.step(facts);
  const std::chrono::duration<double> time(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  cost_ = {.work = cost_.work + leader_.engine().work_done() - work_before,
           .processor_time = cost_.processor_time + time,
           .longest_step = std::max(cost_.longest_step, time)};
  wake_ = kNever;
  for (const Effect& effect : step.effects) take(effect);
  std::ranges::move(step.records, std::back_inserter(records_));
  if (standby_) standby_->overhear(std::move(facts));
}

void Scenario::take(const Effect& effect) {
  if (std::optional<std::string> line = server_.receive(effect)) output_.push_back(std::move(*line));
  if (const auto* bind = std::get_if<Bind>(&effect)) {
    reported_waiting_.erase(bind->pod->uid);
  } else if (const auto* event = std::get_if<PostEvent>(&effect); event != nullptr && is_shown(*event)) {
    output_.push_back(fmt::format("event {} {}: {}", event->regarding.name, event->reason, event->note));
  } else if (const auto* milestone = std::get_if<Milestone>(&effect)) {
    take(event_of(*milestone));
  } else if (const auto* lookup = std::get_if<LookUpGroups>(&effect)) {
    open_lookups_.insert(lookup->user);
    output_.push_back("look up " + lookup->user);
  } else if (const auto* wake = std::get_if<WakeAt>(&effect)) {
    wake_ = wake->when;
  }
}

bool Scenario::is_shown(const PostEvent& event) const {
  const bool is_warning = event.type == EventType::Warning && event.reason != "FailedScheduling";
  return modes_.contains("events") || modes_.contains("events-" + event.reason) ||
         (modes_.contains("warnings") && is_warning);
}

}  // namespace alicorn::test
