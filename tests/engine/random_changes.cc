#include "engine/random_changes.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <iterator>
#include <utility>

namespace alicorn::test {
namespace {

Words without_blanks(Words words) {
  std::erase(words, "");
  return words;
}

}  // namespace

RandomChanges::RandomChanges(TestCluster& cluster, Dice& dice, std::size_t node_count)
    : cluster_(cluster), dice_(dice), node_count_(node_count) {
  reconfigure();
  for (const char* name : {"x", "y"}) put_namespace(name);
  for (std::size_t i = 0; i < node_count; ++i) put_node(i);
}

void RandomChanges::make_one() {
  const std::size_t draw = dice_.below(100);
  if (draw < 35) {
    submit();
  } else if (draw < 80) {
    disturb_pod();
  } else if (draw < 90) {
    put_node(dice_.below(node_count_));
  } else if (draw < 94) {
    cluster_.remove_node(any_node());
  } else if (draw < 97) {
    put_namespace(dice_.pick({"x", "y"}));
  } else {
    reconfigure();
  }
}

void RandomChanges::reconfigure() {
  for (bool valid = false; !valid;) {
    QueueFileDraft draft;
    draft.add_queue("root",
                    "submitacl: '*'" + dice_.maybe(30, {", properties: {application.sort.priority: disabled}"}));
    for (const std::string path : {"root.a", "root.a.x", "root.a.y", "root.b", "root.c", "root.default"}) {
      if (dice_.percent(80)) draft.add_queue(path, queue_keys(path));
    }
    draft.add_partition_keys(
        dice_.pick({"placementrules: [{name: provided}]", "placementrules: [{name: provided, create: true}]",
                    "placementrules: [{name: provided}, {name: tag, value: namespace, create: true}]"}));
    draft.add_partition_keys(dice_.pick({"nodesortpolicy: {type: fair}", "nodesortpolicy: {type: binpacking}",
                                         "nodesortpolicy: {type: binpacking, resourceweights: {vcore: 3, gpu: 1}}"}));
    valid = cluster_.configure(draft.yaml()).empty();
  }
}

std::string RandomChanges::queue_keys(const std::string& path) {
  const std::size_t cores = 4 + dice_.below(2 * node_count_);
  const Words resources = without_blanks(
      {dice_.percent(40) ? fmt::format("max: {{vcore: {}{}}}", cores, dice_.maybe(20, {", gpu: 0"})) : "",
       dice_.maybe(
           40, {"guaranteed: {vcore: 1}", "guaranteed: {vcore: 3, memory: 4Gi}", "guaranteed: {vcore: 2, gpu: 0}"})});
  const Words properties = without_blanks({dice_.maybe(40, {"application.sort.policy: fair"}),
                                           dice_.maybe(25, {"application.sort.priority: disabled"}),
                                           dice_.maybe(15, {"priority.policy: fence"}),
                                           dice_.maybe(20, {"priority.offset: '5'", "priority.offset: '-5'"})});
  const Words limits = without_blanks(
      {dice_.maybe(15, {"{users: [ann], maxresources: {vcore: 3}}"}),
       dice_.maybe(15, {"{users: ['*'], maxapplications: 1}"}),
       dice_.maybe(20, {"{groups: [ops], maxresources: {vcore: 4}}", "{groups: [dev, '*'], maxapplications: 2}"})});
  return fmt::format("resources: {{{}}}, properties: {{{}}}, limits: [{}]{}", absl::StrJoin(resources, ", "),
                     absl::StrJoin(properties, ", "), absl::StrJoin(limits, ", "),
                     path == "root.a" ? "" : dice_.maybe(20, {", maxapplications: 2"}));
}

void RandomChanges::put_namespace(const std::string& name) {
  NamespaceSpec space{.name = name};
  edit(space, without_blanks({dice_.maybe(40, {"max=cpu:3", "max=cpu:9"}), dice_.maybe(30, {"guaranteed=cpu:2"}),
                              dice_.maybe(20, {"apps=1"}), dice_.pick({"labels=team:red", "labels=team:blue"})}));
  cluster_.put(std::move(space));
}

void RandomChanges::put_node(std::size_t index) {
  NodeSpec node{.name = "n" + std::to_string(index)};
  edit(node,
       without_blanks({dice_.pick({"cpu=1", "cpu=2", "cpu=4"}), dice_.pick({"memory=2Gi", "memory=8Gi"}),
                       dice_.pick({"pods=2", "pods=110"}), dice_.maybe(25, {"gpu=0", "gpu=2"}),
                       dice_.maybe(90, {"labels=zone:a,size:2", "labels=zone:b,size:8", "labels=zone:c"}),
                       dice_.maybe(20, {"taints=spot:yes", "taints=spot:no,old:"}), dice_.maybe(8, {"cordoned"})}));
  node.labels["host"] = node.name;
  cluster_.put(std::move(node));
}

void RandomChanges::submit() {
  const std::string space = dice_.pick({"x", "y"});
  const std::string application = fmt::format("{}{}", space, dice_.below(8));
  PodSpec pod{.namespace_name = space, .membership = {.application_id = application}, .requests = {{"pods", 1}}};
  edit(pod, without_blanks({dice_.pick({"cpu=500m", "cpu=1", "cpu=1", "cpu=3"}),
                            dice_.maybe(60, {"memory=1Gi", "memory=3Gi"}), dice_.maybe(12, {"gpu=1"}),
                            dice_.maybe(30, {"priority=5", "priority=-3", "priority=10"}),
                            dice_.maybe(90, {"queue=root.a.x", "queue=root.a.y", "queue=root.a", "queue=b", "queue=c"}),
                            dice_.pick({"user=ann", "user=bob"}), dice_.maybe(70, {"groups=ops", "groups=dev,ops"}),
                            dice_.maybe(12, {"foreign", "gates=hold", "unsupported=magic", "owner=ReplicaSet"}),
                            dice_.percent(8) ? "on=" + any_node() : ""}));
  edit(pod, constraints());
  for (std::size_t copies = 1 + dice_.below(3 + (node_count_ / 8)); copies > 0; --copies) {
    pod.name = fmt::format("{}-{}", application, ++submitted_);
    cluster_.put(pod);
  }
}

Words RandomChanges::constraints() {
  return without_blanks(
      {dice_.maybe(15, {"selector=zone:a", "selector=zone:b,size:8"}),
       dice_.maybe(15, {"affinity=zone:In:a|c", "affinity=zone:NotIn:a,size:Exists", "affinity=size:Gt:4"}),
       dice_.maybe(8, {"affinity=size:Lt:4", "affinity=size:DoesNotExist", "affinity=metadata.name:NotIn:n0"}),
       dice_.maybe(30, {"tolerate=spot", "tolerate=spot:yes", "tolerate="}),
       dice_.percent(4) ? "daemon-on=" + any_node() : ""});
}

void RandomChanges::disturb_pod() {
  if (cluster_.pods().empty()) return;
  PodSpec pod =
      *std::next(cluster_.pods().begin(), static_cast<std::ptrdiff_t>(dice_.below(cluster_.pods().size())))->second;
  if (dice_.percent(65)) {
    cluster_.remove_pod(pod.name);
    return;
  }
  const bool bound_by_another = pod.node_name.empty() && !pod.deleting && dice_.percent(15);
  edit(pod, {bound_by_another ? "on=" + any_node()
                              : dice_.pick({"cpu=2", "cpu=250m", "gates=", "deleting", "tolerate=old"})});
  cluster_.put(std::move(pod));
}

}  // namespace alicorn::test
