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

RandomChanges::RandomChanges(TestCluster& cluster, Dice& dice, std::size_t node_count, Contention contention)
    : cluster_(cluster), dice_(dice), node_count_(node_count), contended_(contention == Contention::On) {
  cluster_.settings.reservations = contended_;
  reconfigure();
  for (const char* name : {"x", "y"}) put_namespace(name);
  for (std::size_t i = 0; i < node_count; ++i) put_node(i);
  for (int i = 0; i < 40; ++i) change_storage();
}

void RandomChanges::make_one() {
  if (contended_ && dice_.percent(45)) {
    contend();
    return;
  }
  const std::size_t draw = dice_.below(120);
  serve_claims(15);
  if (draw >= 100) {
    change_storage();
  } else if (draw < 35) {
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
    draft.add_partition_keys(contended_ ? "preemption: {quotapreemptionenabled: true}"
                                        : "preemption: {enabled: false}");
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
       dice_.maybe(contended_ ? 60 : 40, {"guaranteed: {vcore: 1}", "guaranteed: {vcore: 3, memory: 4Gi}",
                                          "guaranteed: {vcore: 2, gpu: 0}"})});
  Words properties = without_blanks({dice_.maybe(contended_ ? 15 : 40, {"application.sort.policy: fair"}),
                                     dice_.maybe(25, {"application.sort.priority: disabled"}),
                                     dice_.maybe(15, {"priority.policy: fence"}),
                                     dice_.maybe(20, {"priority.offset: '5'", "priority.offset: '-5'"})});
  if (contended_) {
    properties.emplace_back("preemption.delay: 1s");
    if (dice_.percent(40)) properties.emplace_back("quota.preemption.delay: 2s");
    if (dice_.percent(15))
      properties.push_back(dice_.pick({"preemption.policy: fence", "preemption.policy: disabled"}));
  }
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
  if (dice_.percent(50)) node.labels["topology.kubernetes.io/zone"] = dice_.pick({"a", "b"});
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
  edit(pod, peer_rules());
  for (std::size_t copies = 1 + dice_.below(3 + (node_count_ / 8)); copies > 0; --copies) {
    pod.name = fmt::format("{}-{}", application, ++submitted_);
    cluster_.put(pod);
  }
}

void RandomChanges::contend() {
  const std::size_t draw = dice_.below(100);
  if (draw < 15) {
    submit_gang();
  } else if (draw < 50) {
    submit_plain();
  } else if (draw < 95) {
    end_terminating(60);
  } else {
    DisruptionBudgetSpec budget{.namespace_name = dice_.pick({"x", "y"}), .name = "b"};
    edit(budget, {"selector=role:In:p", dice_.pick({"allows=0", "allows=1"})});
    cluster_.put(std::move(budget));
  }
}

// Pods that fit most nodes, so that the cluster fills.
void RandomChanges::submit_plain() {
  const std::string queue = dice_.pick({"root.a.x", "root.a.y", "root.b", "root.c"});
  const std::string application = fmt::format("x{}{}", queue.back(), dice_.below(2));
  PodSpec pod{
      .namespace_name = "x", .membership = {.application_id = application, .queue = queue}, .requests = {{"pods", 1}}};
  edit(pod, without_blanks({dice_.pick({"cpu=500m", "cpu=1", "cpu=1", "cpu=2"}),
                            "tolerate=", dice_.maybe(30, {"labels=role:p"}),
                            dice_.maybe(20, {"opt-out", "never-preempts", "grace=1s", "priority=1", "port=80"}),
                            dice_.percent(5) ? "daemon-on=" + any_node() : ""}));
  for (std::size_t copies = 1 + dice_.below(3 + (node_count_ / 2)); copies > 0; --copies) {
    pod.name = fmt::format("{}-{}", application, ++submitted_);
    cluster_.put(pod);
  }
}

void RandomChanges::submit_gang() {
  const std::string application = fmt::format("yg{}", dice_.below(6));
  PodSpec pod{.namespace_name = "y", .membership = {.application_id = application}, .requests = {{"pods", 1}}};
  edit(pod, without_blanks({fmt::format("gang=a:1:1:tolerate=,b:{}:{}", dice_.below(4 + (node_count_ / 4)),
                                        dice_.pick({"1", "1:tolerate=", "2", "500m:selector=zone:a",
                                                    "500m:labels=role:q+apart=host/role:In:q"})),
                            dice_.pick({"timeout=5s", "timeout=20s", "timeout=15m"}), dice_.maybe(30, {"hard"}),
                            dice_.pick({"queue=root.a.x", "queue=root.b", "queue=root.c"}),
                            dice_.pick({"user=ann", "user=bob"})}));
  for (std::size_t copies = 1 + dice_.below(4); copies > 0; --copies) {
    PodSpec member = pod;
    member.name = fmt::format("{}-{}", application, ++submitted_);
    edit(member, without_blanks({dice_.pick({"member=a", "member=b", "member=b", "member=c"}),
                                 dice_.pick({"cpu=500m", "cpu=500m", "cpu=1"}), dice_.maybe(70, {"tolerate="}),
                                 dice_.maybe(20, {"port=80", "selector=zone:b", "claim=c0"})}));
    cluster_.put(std::move(member));
  }
}

void RandomChanges::end_terminating(std::size_t chance) {
  for (const auto& [name, pod] : std::map(cluster_.pods())) {
    if (!pod->deleting || !dice_.percent(chance)) continue;
    cluster_.remove_pod(name);
    if (!cluster_.is_marked(*pod) || pod->membership.placeholder) continue;
    PodSpec successor = *pod;
    successor.uid = successor.node_name = "";
    successor.deleting = false;
    successor.deleted_at = {};
    cluster_.put(std::move(successor));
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

Words RandomChanges::peer_rules() {
  const auto term = [&](const char* kind) {
    return fmt::format("{}={}/{}", kind, dice_.pick({"zone", "host", "size"}),
                       dice_.pick({"role:In:p", "role:In:q", "role:Exists,rev:NotIn:1", "rev:In:2"}));
  };
  const auto reach = [&] { return dice_.maybe(40, {"/x,y", "//team:In:red"}); };
  Words words = {dice_.maybe(80, {"labels=role:p,rev:1", "labels=role:q,rev:2", "labels=role:q"}),
                 dice_.maybe(8, {"port=80", "port=80udp", "port=80@one", "port=80@two"}),
                 dice_.maybe(15, {"claim=c0", "claim=c1", "claim=c2"}), dice_.maybe(8, {"claim=c3", "claim=c4"}),
                 dice_.maybe(5, {"disk=d", "disk=d:ro"})};
  for (int i = 0; i < 2; ++i) {
    if (dice_.percent(8)) words.push_back(term("near") + reach());
    if (dice_.percent(4)) words.push_back(term("apart") + reach());
    if (!dice_.percent(12)) continue;
    words.insert(words.end(),
                 {term("spread"), dice_.maybe(60, {"skew=2", "domains=3", "ignore-affinity", "honour-taints"})});
  }
  return without_blanks(words);
}

void RandomChanges::change_storage() {
  const std::string claim = fmt::format("{}/c{}", dice_.pick({"x", "y"}), dice_.below(5));
  const std::string volume = fmt::format("v{}", dice_.below(8));
  const Words traits = {dice_.pick({"class=local", "class=cloud"}), dice_.pick({"size=1", "size=2", "size=4"}),
                        dice_.pick({"modes=ReadWriteOnce", "modes=ReadWriteOnce", "modes=ReadWriteOncePod"})};
  const auto put = [&](const std::string& kind, const std::string& name, Words words, const Words& more = {}) {
    words.insert(words.end(), more.begin(), more.end());
    put_storage(cluster_, kind, name, without_blanks(words));
  };
  switch (dice_.below(12)) {
    case 0: put("class", "local", {dice_.pick({"waits", "waits", "waits=no"})}); break;
    case 1: put("class", "cloud", {"waits", "driver=csi", dice_.maybe(50, {"topology=zone:In:a|b"})}); break;
    case 2: put("csinode", any_node(), {dice_.pick({"limit=1", "limit=2"})}); break;
    case 3: put("csidriver", "csi", {dice_.pick({"capacity", "capacity=no", "capacity=no"})}); break;
    case 4:
      put("capacity", "k",
          {"class=cloud", dice_.pick({"size=1", "size=4"}), dice_.pick({"nodes=", "nodes=zone:In:a"})});
      break;
    case 5: put("attachment", dice_.pick({"a", "b"}), {"node=" + any_node(), "volume=" + volume}); break;
    case 6:
    case 7:
      cluster_.remove_storage(Source::Volumes, volume);
      put("volume", volume, traits,
          {dice_.maybe(60, {"affinity=zone:In:a", "affinity=size:Exists"}), dice_.percent(10) ? "for=" + claim : "",
           dice_.maybe(
               30, {"labels=topology.kubernetes.io/zone:a", "labels=topology.kubernetes.io/zone:a__b", "released"})});
      break;
    case 8:  // A provisioner gives up.
      if (cluster_.storage().find<ClaimSpec>(claim) != nullptr) put("claim", claim, {"selected="});
      break;
    default:
      cluster_.remove_storage(Source::Claims, claim);
      put("claim", claim, traits,
          {fmt::format("uid={}", ++submitted_), dice_.percent(30) ? "bound=" + volume : "",
           dice_.maybe(5, {"deleting"})});
  }
}

void RandomChanges::serve_claims(std::size_t chance) {
  for (const ClaimSpec* claim : cluster_.storage().all<ClaimSpec>()) {
    if (dice_.percent(chance)) cluster_.serve_claim(std::string(claim->key));
  }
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
  edit(pod,
       {bound_by_another ? "on=" + any_node()
                         : dice_.pick({"cpu=2", "cpu=250m", "gates=", "deleting", "tolerate=old", "labels=role:p"})});
  cluster_.put(std::move(pod));
}

}  // namespace alicorn::test
