#include "harness/random/random_changes.h"

#include <fmt/core.h>

#include <utility>

namespace alicorn::test {
namespace {

Words joined(std::initializer_list<Words> parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace

RandomChanges::RandomChanges(Script& script, Dice& dice, const Mix& mix)
    : script_(script),
      dice_(dice),
      mix_(mix),
      queues_(script, dice, mix),
      hostile_(script, dice, mix),
      pod_groups_(script, dice, mix),
      devices_(script, dice, mix) {
  if (!mix.reservations) script_.say({"disable reservations"});
  if (dice.percent(40)) script_.say({"set hold-percent", dice.pick({"50", "100"})});
  if (dice.percent(25)) script_.say({"set hold-stall", dice.pick({"5s", "30s"})});
  queues_.write_file();
  for (const char* name : {"default", "y"}) put_namespace(name);
  for (std::size_t i = 0; i < mix.nodes; ++i) put_node("n" + std::to_string(i));
  devices_.set_up();
  if (!mix.volumes) return;
  script_.say({"class local waits"});
  script_.say({"class cloud waits driver=csi"});
  for (const char* claim : {"c0", "c1", "c2", "c3"}) {
    script_.say(
        {"claim", claim, dice_.pick({"class=local", "class=cloud", "class=cloud"}), "size=1 modes=ReadWriteOnce"});
  }
  for (int i = 0; i < 10; ++i) change_storage();
}

void RandomChanges::make_one() {
  std::size_t draw = dice_.below(100);
  // What the mix leaves out has no share, and what is left over goes to ordinary pods.
  const auto falls_on = [&](bool in_mix, std::size_t share) {
    return in_mix && std::exchange(draw, draw - std::min(draw, share)) < share;
  };
  if (mix_.hostile_tenant && dice_.percent(25)) {
    hostile_.submit(queues_.any_queue());
  } else if (falls_on(mix_.gangs, mix_.gang_share)) {
    submit_gang();
  } else if (falls_on(mix_.pod_groups, mix_.gang_share)) {
    pod_groups_.make_one(queues_.any_queue(), [&] { return any_needs(); });
  } else if (falls_on(mix_.volumes, 18)) {
    change_storage();
  } else if (falls_on(mix_.devices, 6)) {
    devices_.make_one();
  } else if (falls_on(mix_.node_loss, 9)) {
    disturb_node();
  } else if (falls_on(mix_.reloads, mix_.reload_share)) {
    queues_.write_file();
  } else if (falls_on(mix_.reloads, 2)) {
    put_namespace(dice_.pick({"default", "y"}));
  } else if (falls_on(mix_.preemption, 2)) {
    put_protection();
  } else if (dice_.percent(55)) {
    submit();
  } else {
    disturb_pod();
  }
}

void RandomChanges::let_others_work() {
  Words ending;
  for (const auto& [name, pod] : script_.cluster().pods()) {
    if (pod->deleting && dice_.percent(35)) ending.push_back(label_of(*pod));
  }
  for (const std::string& label : ending) script_.say({"finish", label, "terminating"});

  Words served;
  for (const ClaimSpec* claim : script_.cluster().storage().all<ClaimSpec>()) {
    if (!claim->bound && dice_.percent(25)) served.push_back(claim->key);
  }
  for (const std::string& claim : served) script_.say({"serve", claim});
  devices_.free_some();

  for (const std::string& user : std::set(script_.scenario().open_lookups())) {
    if (dice_.percent(40)) script_.say({"groups", user, dice_.maybe(85, {"ops", "dev ops"})});
  }
}

void RandomChanges::put_namespace(const std::string& name) {
  script_.say({"namespace", name, dice_.maybe(40, {"max=cpu:3", "max=cpu:9"}), dice_.maybe(30, {"guaranteed=cpu:2"}),
               dice_.maybe(20, {"apps=1"}), dice_.pick({"labels=team:red", "labels=team:blue"})});
}

void RandomChanges::put_node(const std::string& name) {
  const std::size_t filters = mix_.node_filters ? 1 : 0;
  std::string labels = "labels=host:" + name + dice_.maybe(90, {",zone:a,size:2", ",zone:b,size:8", ",zone:c"});
  labels += dice_.maybe(mix_.volumes ? 50 : 0, {",topology.kubernetes.io/zone:a", ",topology.kubernetes.io/zone:b"});
  script_.say(
      {"node", name, dice_.pick({"cpu=1", "cpu=2", "cpu=3", "cpu=4"}), dice_.pick({"memory=4Gi", "memory=8Gi"}),
       dice_.maybe(20, {"pods=2", "pods=110"}), dice_.maybe(mix_.gpus ? 80 : 25, {"gpu=0", "gpu=2", "gpu=4"}), labels,
       dice_.maybe(mix_.preferences ? 30 : 0, {"soft-taints=spot:yes", "soft-taints=spot:no,old:", "soft-taints="}),
       dice_.maybe(30 * filters, {"taints=spot:yes", "taints=spot:no,old:", "taints="}),
       dice_.maybe(50 * filters, {"declares=f", "declares=f,g", "declares="}),
       dice_.maybe(12 * filters, {"cordoned", "cordoned=no"})});
}

void RandomChanges::disturb_node() {
  const std::string name = any_node();
  if (!script_.cluster().nodes().contains(name) || dice_.percent(35)) {
    put_node(name);
  } else if (dice_.percent(55)) {
    script_.say({"remove", name});
  } else {
    script_.say({"node", name, dice_.pick({"cordoned", "cordoned=no", "taints=old:", "taints="})});
  }
}

void RandomChanges::put_protection() {
  if (dice_.percent(25)) {
    script_.say({"opt-out dear"});
  } else if (dice_.percent(25)) {
    script_.say({"set daemon-namespaces", dice_.maybe(80, {"y", "default", "default y"})});
  } else {
    script_.say(
        {"budget b selector=role:In:p", dice_.maybe(50, {"namespace=y"}), dice_.pick({"allows=0", "allows=1"})});
  }
}

void RandomChanges::change_storage() {
  std::string claim = dice_.pick({"default/c", "default/c", "y/c"});
  claim += std::to_string(dice_.below(4));
  const std::string volume = fmt::format("v{}", dice_.below(6));
  const Words traits = {dice_.pick({"class=local", "class=cloud"}), dice_.pick({"size=1", "size=2", "size=4"}),
                        dice_.pick({"modes=ReadWriteOnce", "modes=ReadWriteOnce", "modes=ReadWriteOncePod"})};
  const StorageObjects& storage = script_.cluster().storage();
  switch (dice_.below(14)) {
    case 0: script_.say({"class local", dice_.pick({"waits", "waits", "waits=no"})}); break;
    case 1: script_.say({"class cloud", dice_.pick({"topology=zone:In:a|b", "topology=host:Exists"})}); break;
    case 2: script_.say({"csinode", any_node(), dice_.pick({"limit=1", "limit=2"})}); break;
    case 3: script_.say({"csidriver csi", dice_.pick({"capacity", "capacity=no", "capacity=no"})}); break;
    case 4:
      script_.say(
          {"capacity k class=cloud", dice_.pick({"size=1", "size=4"}), dice_.pick({"nodes=", "nodes=zone:In:a"})});
      break;
    case 5: script_.say({"attachment", dice_.pick({"a", "b"}), "node=" + any_node(), "volume=" + volume}); break;
    case 6:
    case 7:
    case 8:
      if (storage.find<VolumeSpec>(volume) != nullptr) script_.say({"remove volume", volume});
      script_.say({"volume", volume, dice_.maybe(60, {"affinity=zone:In:a", "affinity=size:Exists"}),
                   dice_.percent(10) ? "for=" + claim : "",
                   dice_.maybe(30, {"labels=topology.kubernetes.io/zone:a", "labels=topology.kubernetes.io/zone:a__b",
                                    "released"})},
                  traits);
      break;
    case 9:  // A provisioner gives up.
      if (storage.find<ClaimSpec>(claim) != nullptr) script_.say({"claim", claim, "selected="});
      break;
    default:
      if (storage.find<ClaimSpec>(claim) != nullptr) script_.say({"remove claim", claim});
      script_.say({"claim", claim, fmt::format("uid={}", ++objects_made_), dice_.percent(25) ? "bound=" + volume : "",
                   dice_.maybe(5, {"deleting"})},
                  traits);
  }
}

void RandomChanges::submit() {
  std::string application = dice_.pick({"a", "a", "y"});
  application += std::to_string(dice_.below(6));
  const int first = objects_made_ + 1;
  objects_made_ += static_cast<int>(dice_.between(1, 3 + (mix_.nodes / 4)));
  const std::string last = objects_made_ == first ? "" : fmt::format("..{}", objects_made_);
  script_.say({"pod", fmt::format("{}-{}{}", application, first, last)},
              joined({membership(application),
                      {dice_.maybe(50, {"cpu=500m", "cpu=500m", "cpu=2", "cpu=2", "cpu=3"}),
                       dice_.maybe(25, {"memory=1Gi", "memory=3Gi"}),
                       dice_.maybe(mix_.gpus ? 40 : 4, {"gpu=1", "gpu=1", "gpu=2"})},
                      any_needs()}));
}

void RandomChanges::submit_gang() {
  std::string application = dice_.pick({"g", "g", "yg"});
  application += std::to_string(dice_.below(3));
  std::string groups = fmt::format("gang=a:1:1:tolerate=,b:{}:", dice_.below(3 + (mix_.nodes / 3)));
  groups += dice_.pick(
      {"1", "1", "1:tolerate=", "2", "500m", "500m:selector=zone:a", "500m:labels=role:q+apart=host/role:In:q"});
  if (dice_.percent(30)) {
    groups += fmt::format(",c:{}:", dice_.between(1, 2));
    groups += demanding_group();
  }
  const Words shared = joined({membership(application),
                               dice_.percent(50) ? pod_groups_.topology() : Words(),
                               {groups, dice_.maybe(70, {"timeout=5s", "timeout=20s"}), dice_.maybe(30, {"hard"})}});
  for (std::size_t members = dice_.between(1, 3); members > 0; --members) {
    script_.say({"pod", fmt::format("{}-{}", application, ++objects_made_)},
                joined({shared,
                        {dice_.pick({"member=a", "member=b", "member=b", "member=c"}), dice_.maybe(60, {"cpu=500m"}),
                         run_limit()},
                        dice_.percent(30) ? any_needs() : Words()}));
  }
}

// Which node suits such a group depends on where the others go.
std::string RandomChanges::demanding_group() {
  if (dice_.percent(50) || !mix_.peer_rules)
    return dice_.pick({"500m:memory=3Gi", "1500m", "500m:gpu=1", "1:selector=size:8"});
  return dice_.pick({"1:labels=role:r+near=zone/role:In:r", "500m:near=host/role:In:q", "500m:port=80",
                     "500m:labels=role:r+spread=zone/role:In:r"});
}

Words RandomChanges::membership(const std::string& application) {
  const std::size_t named = mix_.limits || mix_.lookups ? 1 : 0;
  return {application.starts_with('y') ? "namespace=y" : "", dice_.maybe(12, {"unnamed"}),
          dice_.percent(94) ? "queue=" + queues_.any_queue() : "", dice_.maybe(100 * named, {"user=ann", "user=bob"}),
          dice_.maybe(60 * named, {"groups=ops", "groups=dev,ops"})};
}

Words RandomChanges::traits() {
  const std::size_t odd = mix_.odd_pods ? 1 : 0;
  return {dice_.maybe(mix_.priorities ? 50 : 0, {"priority=5", "priority=-3", "priority=10"}),
          dice_.maybe(mix_.preemption ? 25 : 0, {"opt-out", "never-preempts", "grace=1s", "priority-class=dear"}),
          dice_.maybe(15 * odd, {"foreign", "gates=hold", "unsupported=magic", "owner=ReplicaSet", "restarts-always",
                                 "best-effort"}),
          run_limit(),
          dice_.percent(4 * odd) ? "foreign nominated=" + any_node() : "",
          dice_.percent(10 * odd) ? "on=" + any_node() : "",
          dice_.percent(mix_.preemption || mix_.odd_pods ? 5 : 0) ? "daemon-on=" + any_node() : ""};
}

std::string RandomChanges::run_limit() {
  return dice_.maybe(mix_.run_limits ? 80 : 0,
                     {"limit=1s", "limit=4s", "limit=20s", "deadline=90s", "limit=10m", "limit=30h"});
}

Words RandomChanges::node_filter() {
  if (!mix_.node_filters) return {};
  return {dice_.maybe(15, {"selector=zone:a", "selector=zone:b,size:8"}),
          dice_.maybe(15, {"affinity=zone:In:a|c", "affinity=zone:NotIn:a,size:Exists", "affinity=size:Gt:4"}),
          dice_.maybe(8, {"affinity=size:Lt:4", "affinity=size:DoesNotExist", "affinity=metadata.name:NotIn:n0"}),
          dice_.maybe(8, {"needs=f", "needs=f,g"}),
          dice_.maybe(
              50, {"tolerate=spot", "tolerate=spot:yes", "tolerate=", "tolerate=node.kubernetes.io/unschedulable"})};
}

Words RandomChanges::peer_rules() {
  if (!mix_.peer_rules) return {dice_.maybe(mix_.preemption ? 25 : 0, {"labels=role:p"})};
  const auto term = [&](const char* kind, std::size_t chance_of_namespaces) {
    return absl::StrJoin(Words{kind, dice_.pick({"zone/", "host/", "size/"}),
                               dice_.pick({"role:In:p", "role:In:q", "role:Exists,rev:NotIn:1", "rev:In:2"}),
                               dice_.maybe(chance_of_namespaces, {"/default,y", "//team:In:red"})},
                         "");
  };
  Words words = {dice_.maybe(80, {"labels=role:p,rev:1", "labels=role:q,rev:2", "labels=role:q"}),
                 dice_.maybe(15, {"port=80", "port=80udp", "port=80@one", "port=80@two"})};
  for (int i = 0; i < 2; ++i) {
    if (dice_.percent(10)) words.push_back(term("near=", 40));
    if (dice_.percent(8)) words.push_back(term("apart=", 40));
    if (!dice_.percent(12)) continue;
    words.insert(words.end(),
                 {term("spread=", 0), dice_.maybe(60, {"skew=2", "domains=3", "ignore-affinity", "honour-taints"})});
  }
  return words;
}

Words RandomChanges::any_needs() {
  return joined({traits(), node_filter(), peer_rules(), preferences(), volumes(), devices_.claims()});
}

Words RandomChanges::preferences() {
  if (!mix_.preferences) return {};
  return {dice_.maybe(60, {"labels=role:p", "labels=role:q"}),
          dice_.maybe(25, {"prefer=10@zone:In:a", "prefer=30@zone:In:b|c prefer=50@size:Exists"}),
          dice_.maybe(20, {"prefer-near=5@zone/role:In:p", "prefer-near=100@host/role:Exists/default,y"}),
          dice_.maybe(20, {"prefer-apart=7@host/role:In:p", "prefer-apart=40@size/role:In:q//team:In:red"}),
          dice_.maybe(20, {"prefer-spread=1@zone/role:In:q",
                           "prefer-spread=3@host/role:Exists prefer-spread=1@size/role:In:p"})};
}

Words RandomChanges::volumes() {
  if (!mix_.volumes) return {};
  return {dice_.maybe(35, {"claim=c0", "claim=c1"}), dice_.maybe(30, {"claim=c2", "claim=c3"}),
          dice_.maybe(8, {"disk=d", "disk=d:ro"})};
}

void RandomChanges::disturb_pod() {
  if (script_.cluster().pods().empty()) return;
  const PodSpecPtr pod = dice_.one_of(script_.cluster().pods()).second;
  const std::string label = label_of(*pod);
  const bool is_real = !pod->membership->placeholder;
  if (dice_.percent(mix_.odd_pods ? 55 : 80)) {
    script_.say({"finish", label});
  } else if (!mix_.odd_pods || !is_real) {
    script_.say({"pod", label, "deleting"});
  } else if (pod->node_name.empty() && !pod->deleting && dice_.percent(25)) {
    script_.say({"pod", label, "on=" + any_node()});
  } else {
    script_.say({"pod", label,
                 dice_.pick({"cpu=2", "cpu=250m", "gates=", "deleting", "tolerate=old", "labels=role:p",
                             mix_.run_limits ? "limit=5m" : "gates="})});
  }
}

}  // namespace alicorn::test
