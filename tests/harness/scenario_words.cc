#include "harness/scenario_words.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <functional>
#include <stdexcept>
#include <utility>

#include "base/quantity.h"
#include "harness/device_words.h"
#include "harness/group_words.h"

namespace alicorn::test {
namespace {

Setters node_filter_setters(NodeFilterSpec& filter) {
  return {{"selector", [&](const auto& list) { filter.selector = pairs_of(list); }},
          {"affinity",
           [&](const auto& list) {
             if (!filter.affinity) filter.affinity.emplace();
             filter.affinity->push_back(term_of(list));
           }},
          {"tolerate",
           [&](const auto& text) {
             const auto [key, value] = cut(text, ':');
             filter.tolerations.push_back({.key = key, .value = value.empty() ? std::nullopt : std::optional(value)});
           }},
          {"needs", [&](const auto& list) { filter.features = items_of(list); }},
          {"daemon-on", [&](const auto& node) {
             filter.required_node = node;
             filter.tolerations.push_back({.key = "node.kubernetes.io/unschedulable"});
           }}};
}

// "zone/app:In:web" or, with namespaces, "zone/app:In:web/x,y" or "zone/app:In:web//team:In:red"
AffinityTerm affinity_term_of(const std::string& text, const PodSpec& pod) {
  const Words parts = absl::StrSplit(text, '/');
  AffinityTerm term{.selector = {.labels = term_of(parts.at(1)).labels}, .topology_key = parts[0]};
  term.selector.namespaces = parts.size() > 2 ? items_of(parts[2]) : Words{pod.namespace_name};
  if (parts.size() > 3) term.selector.namespace_labels = term_of(parts[3]).labels;
  return term;
}

Setters peer_setters(PodSpec& pod) {
  PeerRulesSpec& rules = pod.peer_rules.edit();
  return {{"near", [&](const auto& text) { rules.affinity.push_back(affinity_term_of(text, pod)); }},
          {"apart", [&](const auto& text) { rules.anti_affinity.push_back(affinity_term_of(text, pod)); }},
          {"spread",
           [&](const auto& text) {
             const AffinityTerm term = affinity_term_of(text, pod);
             rules.spread.push_back({.selector = term.selector, .topology_key = term.topology_key});
           }},
          // These four are about the last spread constraint.
          {"skew", [&](const auto& number) { rules.spread.back().max_skew = std::stoi(number); }},
          {"domains", [&](const auto& number) { rules.spread.back().min_domains = std::stoi(number); }},
          {"ignore-affinity", [&](const auto&) { rules.spread.back().honours_affinity = false; }},
          {"honour-taints", [&](const auto&) { rules.spread.back().honours_taints = true; }},
          {"port",
           [&](const auto& text) {
             rules.host_ports.push_back({.port = std::stoi(text),
                                         .protocol = text.contains("udp") ? "UDP" : "TCP",
                                         .address = cut(text, '@').second});
           }},
          {"claim",
           [&](const auto& name) { pod.volumes.edit().claims.push_back({.key = pod.namespace_name + "/" + name}); }},
          {"ephemeral",
           [&](const auto& name) {
             pod.volumes.edit().claims.push_back({.key = pod.namespace_name + "/" + name, .owner_uid = pod.name});
           }},
          {"disk", [&](const auto& text) {
             pod.volumes.edit().disks.push_back({.identity = cut(text, ':').first, .shareable = text.ends_with(":ro")});
           }}};
}

// Each begins with its weight, as in "prefer-near=10@zone/app:In:web". A soft spread constraint's is its skew.
Setters preference_setters(PodSpec& pod) {
  const auto weight = [](const std::string& text) { return std::stoi(cut(text, '@').first); };
  const auto pods = [&pod](const std::string& text) { return affinity_term_of(cut(text, '@').second, pod); };
  return {{"prefer",
           [&, weight](const auto& text) {
             pod.preferences.edit().nodes.push_back({weight(text), term_of(cut(text, '@').second)});
           }},
          {"prefer-near",
           [&, weight, pods](const auto& text) { pod.preferences.edit().pods.push_back({weight(text), pods(text)}); }},
          {"prefer-apart",
           [&, weight, pods](const auto& text) { pod.preferences.edit().pods.push_back({-weight(text), pods(text)}); }},
          {"prefer-spread", [&, weight, pods](const auto& text) {
             pod.preferences.edit().spread.push_back(
                 {.selector = pods(text).selector, .topology_key = pods(text).topology_key, .max_skew = weight(text)});
           }}};
}

// "driver:1:2,worker:3:1:selector=pool:b" gives each group's name, members, cores and words for its placeholders.
std::shared_ptr<const GangSpec> gang_of(const std::string& list) {
  GangSpec gang;
  for (const std::string& item : items_of(list)) {
    const Words parts = absl::StrSplit(item, absl::MaxSplits(':', 3));
    TaskGroupSpec group{.name = parts[0],
                        .members = std::stol(parts.at(1)),
                        .size = {{"pods", 1}},
                        .placement = parts.size() > 3 ? parts[3] : ""};
    set_amount(group.size, "cpu", parts.at(2));
    gang.members += group.members;
    for (const auto& [resource, amount] : group.size) gang.total[resource] += amount * group.members;
    gang.groups.push_back(std::move(group));
  }
  return std::make_shared<const GangSpec>(std::move(gang));
}

Setters gang_setters(Membership& membership) {
  const auto edited = [&membership]() -> GangSpec& {
    const auto copy = std::make_shared<GangSpec>(*membership.gang);
    membership.gang = copy;
    return *copy;
  };
  return {{"gang", [&](const auto& list) { membership.gang = gang_of(list); }},
          {"timeout", [edited](const auto& text) { edited().timeout = parse_duration(text).value(); }},
          {"hard", [edited](const auto&) { edited().style = GangStyle::Hard; }},
          {"member", [&](const auto& group) { membership.task_group = group; }},
          {"placeholder", [&](const auto&) { membership.placeholder = true; }}};
}

Setters preemption_setters(PodSpec& pod) {
  return {{"never-preempts", [&](const auto&) { pod.may_preempt = false; }},
          {"opt-out", [&](const auto& text) { pod.allows_preemption = text == "no"; }},
          {"priority-class", [&](const auto& name) { pod.priority_class = name; }},
          {"grace", [&](const auto& text) { pod.grace_period = parse_duration(text).value(); }}};
}

Setters traits_setters(VolumeTraits& traits) {
  return {{"class", [&](const auto& name) { traits.storage_class = name; }},
          {"size", [&](const auto& number) { traits.bytes = std::stol(number); }},
          {"block", [&](const auto&) { traits.block_device = true; }},
          {"modes", [&](const auto& list) { traits.access_modes = items_of(list); }}};
}

Setters setters_of(ClaimSpec& claim) {
  Setters setters = {{"bound", [&](const auto& volume) { claim.bound = !(claim.volume = volume).empty(); }},
                     {"selected", [&](const auto& node) { claim.selected_node = node; }},
                     {"selector", [&](const auto& list) { claim.volume_labels = term_of(list).labels; }},
                     {"owner", [&](const auto& pod) { claim.owner_uid = pod; }},
                     {"uid", [&](const auto& uid) { claim.uid = uid; }},
                     {"deleting", [&](const auto&) { claim.deleting = true; }}};
  setters.merge(traits_setters(claim.wanted));
  return setters;
}

Setters setters_of(VolumeSpec& volume) {
  volume.available = true;
  volume.csi = {.driver = "csi", .handle = volume.key};
  Setters setters = {{"affinity", [&](const auto& list) { volume.node_affinity = {term_of(list)}; }},
                     {"labels", [&](const auto& list) { volume.labels = pairs_of(list); }},
                     {"released", [&](const auto&) { volume.available = false; }},
                     {"for", [&](const auto& claim) { volume.claim = claim; }}};
  setters.merge(traits_setters(volume.offered));
  return setters;
}

Setters setters_of(StorageClassSpec& storage_class) {
  return {{"waits", [&](const auto& text) { storage_class.waits_for_pod = text != "no"; }},
          {"driver", [&](const auto& name) { storage_class.driver = name; }},
          {"topology", [&](const auto& list) { storage_class.allowed_topologies = {term_of(list)}; }}};
}

Setters setters_of(CsiNodeSpec& node) {
  return {{"limit", [&](const auto& number) { node.attach_limits["csi"] = std::stol(number); }}};
}

Setters setters_of(CsiDriverSpec& driver) {
  return {{"capacity", [&](const auto& text) { driver.reports_capacity = text != "no"; }}};
}

Setters setters_of(StorageCapacitySpec& capacity) {
  return {{"class", [&](const auto& name) { capacity.storage_class = name; }},
          {"nodes", [&](const auto& list) { capacity.nodes = term_of(list).labels; }},
          {"size", [&](const auto& number) { capacity.largest_volume = std::stol(number); }}};
}

Setters setters_of(AttachmentSpec& attachment) {
  return {{"node", [&](const auto& name) { attachment.node = name; }},
          {"volume", [&](const auto& name) { attachment.volume = name; }}};
}

template <typename Spec>
void put_edited(TestCluster& cluster, const std::string& key, const Words& words) {
  const auto* known = cluster.storage().find<Spec>(key);
  Spec spec = known == nullptr ? Spec{.key = key} : *known;
  apply_words(setters_of(spec), words);
  cluster.put_storage(std::move(spec));
}

struct StorageKind {
  Source source;
  void (*put)(TestCluster&, const std::string&, const Words&);
};

StorageKind storage_kind(const std::string& kind) {
  static const std::map<std::string, StorageKind> kinds = {
      {"claim", {Source::Claims, put_edited<ClaimSpec>}},
      {"volume", {Source::Volumes, put_edited<VolumeSpec>}},
      {"class", {Source::StorageClasses, put_edited<StorageClassSpec>}},
      {"csinode", {Source::CsiNodes, put_edited<CsiNodeSpec>}},
      {"csidriver", {Source::CsiDrivers, put_edited<CsiDriverSpec>}},
      {"capacity", {Source::StorageCapacities, put_edited<StorageCapacitySpec>}},
      {"attachment", {Source::Attachments, put_edited<AttachmentSpec>}}};
  if (!kinds.contains(kind)) throw std::invalid_argument("unknown command: " + kind);
  return kinds.at(kind);
}

}  // namespace

NodeSelectorTerm term_of(const std::string& list) {
  const std::map<std::string, Operator> operators = {
      {"In", Operator::In}, {"NotIn", Operator::NotIn}, {"Exists", Operator::Exists},
      {"Gt", Operator::Gt}, {"Lt", Operator::Lt},       {"DoesNotExist", Operator::DoesNotExist}};
  NodeSelectorTerm term;
  for (const std::string& item : items_of(list)) {
    const auto [key, rest] = cut(item, ':');
    const auto [op, values] = cut(rest, ':');
    (key == "metadata.name" ? term.fields : term.labels)
        .push_back({.key = key, .op = operators.at(op), .values = absl::StrSplit(values, '|', absl::SkipEmpty())});
  }
  return term;
}

void put_storage(TestCluster& cluster, const std::string& kind, const std::string& name, const Words& words) {
  storage_kind(kind).put(cluster, storage_key(kind, name), words);
}

Source storage_source(const std::string& kind) { return storage_kind(kind).source; }

std::string storage_key(const std::string& kind, const std::string& name) {
  return kind == "claim" && !name.contains('/') ? "default/" + name : name;
}

std::string label_of(const PodSpec& pod) {
  const Membership& membership = pod.membership;
  return membership.placeholder ? membership.application_id + "/" + membership.task_group : pod.name;
}

void edit(NodeSpec& node, const Words& words) {
  Setters setters = {{"labels", [&](const auto& list) { node.labels = pairs_of(list); }},
                     {"cordoned", [&](const auto& text) { node.cordoned = text != "no"; }},
                     {"declares", [&](const auto& list) { node.declared_features = items_of(list); }},
                     {"soft-taints",
                      [&](const auto& list) {
                        node.soft_taints.clear();
                        for (const auto& [key, value] : pairs_of(list))
                          node.soft_taints.push_back({key, value, TaintEffect::PreferNoSchedule});
                      }},
                     {"taints", [&](const auto& list) {
                        node.taints.clear();
                        for (const auto& [key, value] : pairs_of(list)) node.taints.push_back({key, value});
                      }}};
  add_resource_setters(setters, node.capacity);
  apply_words(setters, words);
}

void edit(PodSpec& pod, const Words& words) {
  const std::map<std::string, OwnerKind> owners = {
      {"ReplicaSet", OwnerKind::Controller}, {"Job", OwnerKind::Other}, {"DaemonSet", OwnerKind::DaemonSet}};
  Setters setters = {{"app", [&](const auto& id) { pod.membership.edit().application_id = id; }},
                     {"unnamed",
                      [&](const auto&) {
                        pod.membership.edit().application_id = "generated";
                        pod.membership.edit().shares_generated_id = true;
                      }},
                     {"queue", [&](const auto& path) { pod.membership.edit().queue = path; }},
                     {"user", [&](const auto& name) { pod.membership.edit().user.name = name; }},
                     {"groups", [&](const auto& list) { pod.membership.edit().user.groups = items_of(list); }},
                     {"run", [&](const auto& id) { pod.membership.edit().spark_run = id; }},
                     {"job", [&](const auto& name) { pod.membership.edit().spark_job = name; }},
                     {"namespace", [&](const auto& name) { pod.namespace_name = name; }},
                     {"labels", [&](const auto& list) { pod.labels = pairs_of(list); }},
                     {"priority", [&](const auto& number) { pod.priority = std::stoi(number); }},
                     {"owner", [&](const auto& kind) { pod.owner = owners.at(kind); }},
                     {"on", [&](const auto& node) { pod.node_name = node; }},
                     {"foreign", [&](const auto&) { pod.ours = false; }},
                     {"nominated", [&](const auto& node) { pod.waiting.edit().nominated_node = node; }},
                     {"limit",
                      [&](const auto& text) {
                        const Duration limit = parse_duration(text).value();
                        pod.membership.edit().run_limit =
                            std::min(limit, pod.membership->active_deadline.value_or(limit));
                      }},
                     {"deadline",
                      [&](const auto& text) {
                        pod.membership.edit().active_deadline = pod.membership.edit().run_limit = parse_duration(text);
                      }},
                     {"warns", [&](const auto& text) { pod.membership.edit().warnings = {text}; }},
                     {"of-job", [&](const auto& name) { pod.membership.edit().job = name; }},
                     {"restarts-always", [&](const auto&) { pod.restarts_always = true; }},
                     {"best-effort", [&](const auto&) { pod.requests = ResourceMap{{kPods, 1}}; }},
                     {"deleting", [&](const auto&) { pod.deleting = true; }},
                     {"gates", [&](const auto& list) { pod.gates = items_of(list); }},
                     {"unsupported", [&](const auto& what) { pod.unsupported = what + " is not supported"; }}};
  setters.merge(node_filter_setters(pod.node_filter.edit()));
  setters.merge(peer_setters(pod));
  setters.merge(gang_setters(pod.membership.edit()));
  setters.merge(preemption_setters(pod));
  setters.merge(group_setters(pod));
  setters.merge(device_setters(pod));
  setters.merge(preference_setters(pod));
  add_resource_setters(setters, pod.requests.edit());
  apply_words(setters, words);
}

void edit(DisruptionBudgetSpec& budget, const Words& words) {
  apply_words({{"selector", [&](const auto& list) { budget.selector = term_of(list).labels; }},
               {"namespace", [&](const auto& name) { budget.namespace_name = name; }},
               {"allows", [&](const auto& number) { budget.disruptions_allowed = std::stol(number); }}},
              words);
}

void edit(NamespaceSpec& space, const Words& words) {
  apply_words({{"parent", [&](const auto& path) { space.parent_queue = path; }},
               {"labels", [&](const auto& list) { space.labels = pairs_of(list); }},
               {"max", [&](const auto& list) { space.quota.max = resources_of(list); }},
               {"guaranteed", [&](const auto& list) { space.quota.guaranteed = resources_of(list); }},
               {"apps", [&](const auto& number) { space.quota.max_applications = std::stoul(number); }}},
              words);
}

std::string spell(const ResourceMap& resources) {
  Words words;
  for (const auto& [name, amount] : resources) {
    if (name != kPods) words.push_back(name + "=" + format_amount(name, amount));
  }
  return words.empty() ? "nothing" : absl::StrJoin(words, " ");
}

void QueueFileDraft::add_queue(const std::string& path, const std::string& keys) {
  queues_[path] = keys;
  for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
    queues_.try_emplace(path.substr(0, dot));
  }
}

void QueueFileDraft::unpause(const std::string& path) {
  for (auto& [other, keys] : queues_) {
    if ((path + ".").starts_with(other + ".")) absl::StrReplaceAll({{"paused: 'true'", "paused: 'false'"}}, &keys);
  }
}

std::string QueueFileDraft::yaml() const {
  return "{partitions: [{name: default, queues: [" + yaml_of("root") + "]" + partition_keys_ + "}]}";
}

std::string QueueFileDraft::yaml_of(const std::string& path) const {
  Words children;
  for (const auto& [other, keys] : queues_) {
    if (other.starts_with(path + ".") && other.rfind('.') == path.size()) children.push_back(yaml_of(other));
  }
  Words keys = {"name: '" + path.substr(path.rfind('.') + 1) + "'"};
  if (!queues_.at(path).empty()) keys.push_back(queues_.at(path));
  if (!children.empty()) keys.push_back("queues: [" + absl::StrJoin(children, ", ") + "]");
  return "{" + absl::StrJoin(keys, ", ") + "}";
}

}  // namespace alicorn::test
