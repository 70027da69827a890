#include "harness/test_server.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "base/overloaded.h"
#include "engine/commit/claim_writer.h"
#include "harness/device_words.h"
#include "harness/laws/device_laws.h"
#include "harness/scenario_words.h"

namespace alicorn::test {
namespace {

struct WriteWords {
  WriteId id;
  std::string verb;
  std::string subject;
  std::string line;  // If it is more than the verb and the subject.
};

WriteWords words_for_status(const SetClaimStatus& write) {
  const std::string claim = label_of_claim(write.claim->key);
  std::string line = (write.allocation ? "allocate " : "reserve ") + claim;
  if (write.deallocates) line = "deallocate " + claim;
  for (const AllocatedDevice& result : write.allocation ? write.allocation->devices : std::vector<AllocatedDevice>())
    line += " " + result.device.name;
  const bool is_own = write.consumers.size() == 1 && label_of_claim(write.consumers.front().name) == claim;
  if (!is_own && !write.consumers.empty()) line += " for";
  for (const ClaimConsumer& pod : is_own ? std::vector<ClaimConsumer>() : write.consumers)
    line += " " + label_of_claim(pod.name);
  return {write.id, "allocate", claim, line};
}

std::optional<WriteWords> words_for(const Effect& effect) {
  using Found = std::optional<WriteWords>;
  return std::visit(
      Overloaded{
          [](const Bind& w) -> Found {
            return {{w.id, "bind", label_of(*w.pod),
                     "bind " + label_of(*w.pod) + " " + w.node + (w.borrowed_until ? ", on loan" : "")}};
          },
          [](const CreatePlaceholder& w) -> Found {
            return {{w.id, "create", w.owner->membership->application_id + "/" + w.gang->groups[w.group].name}};
          },
          [](const MarkVictim& w) -> Found { return {{w.id, "preempt", label_of(*w.pod)}}; },
          [](const DeletePod& w) -> Found {
            const std::string grace = w.grace_period ? ", within " + format_duration(*w.grace_period) : "";
            return {{w.id, "delete", label_of(*w.pod), "delete " + label_of(*w.pod) + grace}};
          },
          [](const SetWaitingCondition& w) -> Found {
            std::string text = "mark " + label_of(*w.pod) + " " + w.condition.reason;
            if (!w.condition.nominated_node.empty()) text += ", nominated for " + w.condition.nominated_node;
            return {{w.id, "mark", label_of(*w.pod), text}};
          },
          [](const FailPod& w) -> Found {
            return {{w.id, "fail", w.pod->name, "fail " + w.pod->name + ": " + w.message}};
          },
          [](const ReserveVolume& w) -> Found {
            return {{w.id, "reserve", w.claim->key, "reserve " + w.volume->key + " for " + w.claim->key}};
          },
          [](const SelectNode& w) -> Found {
            return {{w.id, "select", w.claim->key, "select " + w.node + " for " + w.claim->key}};
          },
          [](const SetGroupPhase& w) -> Found {
            return {{w.id, "phase", w.group->key.name, "phase " + w.group->key.name + " " + w.phase}};
          },
          [](const ProtectClaim& w) -> Found { return {{w.id, "protect", label_of_claim(w.claim->key)}}; },
          [](const SetClaimStatus& w) -> Found { return words_for_status(w); },
          [](const CreateExtendedClaim& w) -> Found { return {{w.id, "create-claim", label_of(*w.pod)}}; },
          [](const DeleteExtendedClaim& w) -> Found { return {{w.id, "delete-claim", label_of_claim(w.claim->key)}}; },
          [](const NameExtendedClaim& w) -> Found {
            return {{w.id, "name-claim", label_of(*w.pod),
                     (w.claim.empty() ? "unname-claim " : "name-claim ") + label_of(*w.pod)}};
          },
          [](const auto&) -> Found { return std::nullopt; }},
      effect);
}

bool is_unanswered(const TestServer::OpenWrite& write) { return !write.answered; }
bool has_yet_to_land(const TestServer::OpenWrite& write) { return !write.result; }

}  // namespace

std::optional<std::string> TestServer::receive(const Effect& effect) {
  const std::optional<WriteWords> words = words_for(effect);
  if (!words) return std::nullopt;
  ++writes_received_;
  const auto& [id, verb, subject, longer_line] = *words;
  std::string line = longer_line.empty() ? verb + " " + subject : longer_line;
  if (modes_.contains("misroute-" + verb)) {
    reply(id, WriteOutcome::Overtaken);
    return line + ": not found";
  }
  if (modes_.contains("refuse-" + verb) || modes_.contains("refuse-" + verb + "-" + subject)) {
    reply(id, WriteOutcome::Refused);
    line += ": refused";
  } else {
    const bool binds = verb == "bind";
    OpenWrite write{.name = binds ? subject : verb + ":" + subject,
                    .effect = effect,
                    .id = id,
                    .sent_at = cluster_.now,
                    .delayed = binds && modes_.contains("manual-binds")};
    if (write.delayed || modes_.contains("manual-steps")) {
      open_.push_back(std::move(write));
    } else {
      reply(id, carry_out(write));
    }
  }
  const bool quiet = modes_.contains("quiet-" + verb) || (verb == "mark" && !modes_.contains("conditions"));
  return quiet ? std::nullopt : std::optional(line);
}

void TestServer::delay(const std::string& name) { latest(name, is_unanswered)->delayed = true; }

void TestServer::land(const std::string& name) {
  const auto write = latest(name, has_yet_to_land);
  carry_out(*write);
  write->delayed = true;
  if (write->answered) open_.erase(write);
}

void TestServer::answer(const std::string& name, const std::string& outcome, Duration retry_after) {
  using enum WriteOutcome;
  static const std::map<std::string, WriteOutcome> failures = {
      {"lost", Unclear}, {"conflict", Overtaken}, {"refused", Refused}, {"throttled", NotTried}, {"unclear", Unclear}};
  if (outcome != "landed" && !failures.contains(outcome)) throw std::invalid_argument("unknown outcome: " + outcome);
  const auto write = latest(name, is_unanswered);
  if (outcome == "landed" || outcome == "lost") carry_out(*write);
  // A server does not deny what it has done.
  const bool is_plain = outcome == "landed" || (write->result && failures.at(outcome) != Unclear);
  const WriteOutcome told = is_plain ? *write->result : failures.at(outcome);
  reply(write->id, told, retry_after);
  write->answered = true;
  write->answered_at = cluster_.now;
  if (write->result || told != Unclear) open_.erase(write);
}

void TestServer::serve_prompt_writes() {
  for (auto write = open_.begin(); write != open_.end();) {
    const bool is_prompt = !write->delayed && !write->answered;
    if (is_prompt) reply(write->id, carry_out(*write));
    write = is_prompt ? open_.erase(write) : std::next(write);
  }
}

void TestServer::serve_all_writes() {
  for (OpenWrite& write : open_) write.delayed = false;
  serve_prompt_writes();
  drop_all_writes();
}

void TestServer::end_pod(const std::string& name) {
  const auto found = cluster_.pods().find(name);
  if (found == cluster_.pods().end()) return;
  PodSpec pod = *found->second;
  cluster_.remove_pod(pod.name);
  if (!modes_.contains("recreate-victims") || !cluster_.is_marked(pod) || pod.membership->placeholder) return;
  pod.uid = pod.node_name = "";
  pod.deleting = false;
  pod.deleted_at = {};
  pod.membership.edit().took_over.reset();
  cluster_.put(std::move(pod));
}

void TestServer::run_controllers() {
  Words terminating;
  for (const auto& [name, pod] : cluster_.pods()) {
    if (pod->deleting) terminating.push_back(name);
  }
  for (const std::string& name : terminating) end_pod(name);
  for (const ClaimSpec* claim : cluster_.storage().all<ClaimSpec>()) cluster_.serve_claim(std::string(claim->key));
  cluster_.tidy_claims();
}

TestServer::Position TestServer::latest(const std::string& name, bool (*suits)(const OpenWrite&)) {
  const auto found = std::find_if(open_.rbegin(), open_.rend(),
                                  [&](const OpenWrite& write) { return write.name == name && suits(write); });
  if (found == open_.rend()) throw NoSuchSubject("open write " + name);
  return std::prev(found.base());
}

WriteOutcome TestServer::carry_out(OpenWrite& write) {
  if (write.result) return *write.result;
  // A device is kept for only so long after a lost answer. The server gives up on a request well before.
  const bool has_timed_out = write.answered && cluster_.now - write.answered_at >= engine::ClaimWriter::kLongestWrite;
  if (has_timed_out && std::holds_alternative<SetClaimStatus>(write.effect))
    return write.result.emplace(WriteOutcome::Overtaken);
  std::visit(
      [&](const auto& effect) {
        if constexpr (requires { effect.id; }) write.result = cluster_.carry_out(effect);
      },
      write.effect);
  const auto* bind = std::get_if<Bind>(&write.effect);
  if (bind != nullptr && write.result == WriteOutcome::Landed &&
      cluster_.now - write.sent_at < engine::ClaimWriter::kLongestWrite) {
    cluster_.bound_in_time.insert(bind->pod->uid);
    expect_claims_reserved(*bind, cluster_);
  }
  const auto* deletion = std::get_if<DeletePod>(&write.effect);
  if (deletion != nullptr && write.result == WriteOutcome::Landed && !modes_.contains("slow-exits")) {
    end_pod(deletion->pod->name);
  }
  return *write.result;
}

void TestServer::reply(WriteId id, WriteOutcome outcome, Duration retry_after) {
  cluster_.unheard.emplace_back(
      WriteEnded{.id = id, .outcome = outcome, .retry_after = retry_after, .detail = "denied by a policy"});
}

}  // namespace alicorn::test
