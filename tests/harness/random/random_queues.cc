#include "harness/random/random_queues.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/laws/tenant_laws.h"

namespace alicorn::test {
namespace {

std::string comma_list(Words items) {
  std::erase(items, "");
  return absl::StrJoin(items, ", ");
}

// Blank if all the entries are.
std::string yaml_map(const std::string& key, const Words& entries) {
  const std::string list = comma_list(entries);
  return list.empty() ? "" : key + ": {" + list + "}";
}

// Blank for zero.
std::string yaml_count(const std::string& key, std::size_t count) {
  return count == 0 ? "" : fmt::format("{}: {}", key, count);
}

}  // namespace

RandomQueues::RandomQueues(Script& script, Dice& dice, const Mix& mix) : script_(script), dice_(dice), mix_(mix) {
  grow("root", 0);
}

void RandomQueues::grow(const std::string& path, std::size_t depth) {
  std::size_t count = depth == 0 ? dice_.between(2, 3) : 0;
  if (depth != 0 && depth < 3 && dice_.percent(36 / depth)) count = dice_.between(1, 3);
  if (count == 0) leaves_.push_back(path);
  for (std::size_t i = 0; i < count; ++i) children_[path].push_back(path + "." + static_cast<char>('a' + i));
  for (const std::string& child : children_[path]) grow(child, depth + 1);
}

std::string RandomQueues::any_queue() {
  return dice_.percent(96) ? dice_.one_of(leaves_) : dice_.one_of(children_).first;
}

void RandomQueues::write_file() {
  script_.say({"reload"});
  if (mix_.priorities && dice_.percent(30)) {
    script_.say({"queue root submitacl: '*', properties: {application.sort.priority: disabled}"});
  }
  if (dice_.percent(50)) script_.say({"queue root.default"});
  const std::size_t cores = 2 + (3 * mix_.nodes);
  write_children("root", {.max = cores, .guaranteed = cores},
                 {draw_limit(dice_.pick({"users: [ann]", "users: ['*']"})),
                  draw_limit(dice_.pick({"groups: [ops]", "groups: [dev, '*']", "groups: [dev, ops]"}))});

  if (mix_.hostile_tenant) write_hostile_queue();
  for (const std::string& keys :
       Words{mix_.preemption ? dice_.maybe(80, {"preemption: {quotapreemptionenabled: true}"})
                             : "preemption: {enabled: false}",
             placement_rules(),
             dice_.maybe(50, {"nodesortpolicy: {type: binpacking}", "nodesortpolicy: {type: fair}",
                              "nodesortpolicy: {type: binpacking, resourceweights: {vcore: 3, gpu: 1}}"}),
             mix_.lookups ? "usergroupresolver: {type: ldap}" : ""}) {
    if (!keys.empty()) script_.say({"partition", keys});
  }
  script_.say({"apply"});
}

void RandomQueues::write_hostile_queue() {
  if (dice_.percent(20)) return;
  script_.say({"queue", std::string(kHostileQueue),
               comma_list({yaml_map("resources", {dice_.maybe(60, {"max: {vcore: 3}"}),
                                                  dice_.maybe(50, {"guaranteed: {vcore: 2}"})}),
                           dice_.maybe(40, {"maxapplications: 1"}), yaml_map("properties", properties())})});
}

std::string RandomQueues::placement_rules() {
  Words rules = {dice_.pick({"name: provided", "name: provided", "name: provided, create: true"})};
  if (!rules[0].contains("create") && dice_.percent(50))
    rules.emplace_back("name: tag, value: namespace, create: true");
  if (mix_.hostile_tenant) {
    for (std::string& rule : rules) rule += fmt::format(", filter: {{type: deny, users: [{}]}}", kHostileUser);
    rules.push_back(fmt::format("name: tag, value: namespace, filter: {{type: allow, users: [{}]}}", kHostileUser));
  }
  return "placementrules: [{" + absl::StrJoin(rules, "}, {") + "}]";
}

std::size_t RandomQueues::write_children(const std::string& path, Allowance allowance, const Limits& limits) {
  const std::size_t at_first = allowance.guaranteed;
  const Words& children = children_.at(path);
  for (const std::string& child : children) {
    Allowance share = allowance;
    share.guaranteed = std::min(allowance.guaranteed, 1 + (at_first / children.size()));
    if (!mix_.reloads || dice_.percent(88)) allowance.guaranteed -= write_queue(child, share, limits);
  }
  return at_first - allowance.guaranteed;
}

std::size_t RandomQueues::write_queue(const std::string& path, Allowance allowance, Limits limits) {
  const bool is_leaf = children_.at(path).empty();
  Words resources;
  if (dice_.percent(40)) {
    allowance.max = dice_.between(1, allowance.max);
    allowance.guaranteed = std::min(allowance.guaranteed, allowance.max);
    resources.push_back(
        yaml_map("max", {yaml_count("vcore", allowance.max),
                         mix_.gpus || mix_.devices ? dice_.maybe(50, {"gpu: 2"}) : dice_.maybe(15, {"gpu: 0"})}));
  }
  const bool is_guaranteed = allowance.guaranteed != 0 && dice_.percent(mix_.preemption ? 70 : 35);
  if (is_guaranteed) {
    allowance.guaranteed = dice_.between(is_leaf ? 1 : 1 + (allowance.guaranteed / 2), allowance.guaranteed);
    resources.push_back(yaml_map("guaranteed", {yaml_count("vcore", allowance.guaranteed),
                                                dice_.maybe(is_leaf ? 20 : 0, {"memory: 4Gi", "gpu: 0"})}));
  }
  if (allowance.applications != 0 || (mix_.limits && dice_.percent(20))) {
    allowance.applications = dice_.between(1, allowance.applications == 0 ? 3 : allowance.applications);
  }
  const Words entries = limit_entries(limits, allowance);
  script_.say({"queue", path,
               comma_list({yaml_map("resources", resources), yaml_count("maxapplications", allowance.applications),
                           yaml_map("properties", properties()),
                           entries.empty() ? "" : "limits: [" + comma_list(entries) + "]"})});
  const std::size_t guaranteed_below = write_children(path, allowance, limits);
  return is_guaranteed ? allowance.guaranteed : guaranteed_below;
}

RandomQueues::Limit RandomQueues::draw_limit(std::string holders) {
  Limit limit{.holders = std::move(holders)};
  if (dice_.percent(65)) limit.cores = dice_.between(2, 2 + mix_.nodes);
  if (limit.cores == 0 || dice_.percent(25)) limit.applications = dice_.between(1, 2);
  return limit;
}

Words RandomQueues::limit_entries(Limits& limits, const Allowance& allowance) {
  Words entries;
  for (Limit& limit : limits) {
    if (!mix_.limits || !dice_.percent(35)) continue;
    limit.cores = std::min(limit.cores, allowance.max);
    if (allowance.applications != 0) limit.applications = std::min(limit.applications, allowance.applications);
    entries.push_back("{" +
                      comma_list({limit.holders, yaml_map("maxresources", {yaml_count("vcore", limit.cores)}),
                                  yaml_count("maxapplications", limit.applications)}) +
                      "}");
  }
  return entries;
}

Words RandomQueues::properties() {
  const std::size_t priorities = mix_.priorities ? 20 : 0;
  const std::size_t preemption = mix_.preemption ? 1 : 0;
  const std::size_t policies = mix_.policies ? 1 : 0;
  return {dice_.maybe(25 * policies, {"alicorn.order: smallest"}),
          dice_.maybe(30 * policies, {"alicorn.backfill.guesses: 'true'"}),
          dice_.maybe(20 * policies, {"alicorn.fairshare.halfLife: 1m"}),
          dice_.maybe(40 * policies, {"alicorn.preemption.withinQueue: 'true'"}),
          dice_.maybe(25 * policies, {"alicorn.preemption.minRuntime: 10s"}),
          dice_.maybe(10 * policies, {"alicorn.paused: 'true'"}),
          dice_.maybe(mix_.gangs ? 8 : 35, {"application.sort.policy: fair"}),
          dice_.maybe(priorities, {"application.sort.priority: disabled"}),
          dice_.maybe(priorities, {"priority.policy: fence"}),
          dice_.maybe(priorities, {"priority.offset: '5'", "priority.offset: '-5'"}),
          dice_.maybe(90 * preemption, {"preemption.delay: 1s"}),
          dice_.maybe(70 * preemption, {"quota.preemption.delay: 2s"}),
          dice_.maybe(10 * preemption, {"preemption.policy: fence", "preemption.policy: disabled"})};
}

}  // namespace alicorn::test
