#include "engine/scenario_words.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <functional>
#include <stdexcept>
#include <utility>

#include "base/quantity.h"

namespace alicorn::test {
namespace {

using Setters = std::map<std::string, std::function<void(const std::string&)>>;

std::pair<std::string, std::string> cut(const std::string& text, char separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

Words items_of(const std::string& list) { return absl::StrSplit(list, ',', absl::SkipEmpty()); }

StringMap pairs_of(const std::string& list) {
  StringMap pairs;
  for (const std::string& item : items_of(list)) pairs[cut(item, ':').first] = cut(item, ':').second;
  return pairs;
}

void set_amount(ResourceMap& resources, const std::string& name, const std::string& text) {
  resources[name == "cpu" ? kVcore : name] =
      parse_quantity(text, name == "cpu" ? Unit::Thousandths : Unit::Whole).value();
}

ResourceMap resources_of(const std::string& list) {
  ResourceMap resources;
  for (const auto& [name, text] : pairs_of(list)) set_amount(resources, name, text);
  return resources;
}

void add_resource_setters(Setters& setters, ResourceMap& resources) {
  for (const std::string name : {"cpu", "memory", "gpu", "pods"}) {
    setters[name] = [&resources, name](const std::string& text) { set_amount(resources, name, text); };
  }
}

void apply_words(const Setters& setters, const Words& words) {
  for (const std::string& word : words) {
    const auto [key, value] = cut(word, '=');
    if (!setters.contains(key)) throw std::invalid_argument("unknown word: " + word);
    setters.at(key)(value);
  }
}

// "zone:In:a|b,size:Gt:4"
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
          {"daemon-on", [&](const auto& node) {
             filter.required_node = node;
             filter.tolerations.push_back({.key = "node.kubernetes.io/unschedulable"});
           }}};
}

}  // namespace

void edit(NodeSpec& node, const Words& words) {
  Setters setters = {{"labels", [&](const auto& list) { node.labels = pairs_of(list); }},
                     {"cordoned", [&](const auto& text) { node.cordoned = text != "no"; }},
                     {"taints", [&](const auto& list) {
                        node.taints.clear();
                        for (const auto& [key, value] : pairs_of(list)) node.taints.push_back({key, value});
                      }}};
  add_resource_setters(setters, node.capacity);
  apply_words(setters, words);
}

void edit(PodSpec& pod, const Words& words) {
  const std::map<std::string, OwnerKind> owners = {{"ReplicaSet", OwnerKind::ReplicaSet}, {"Job", OwnerKind::Other}};
  Setters setters = {{"app", [&](const auto& id) { pod.membership.application_id = id; }},
                     {"queue", [&](const auto& path) { pod.membership.queue = path; }},
                     {"user", [&](const auto& name) { pod.membership.user.name = name; }},
                     {"groups", [&](const auto& list) { pod.membership.user.groups = items_of(list); }},
                     {"run", [&](const auto& id) { pod.membership.spark_run = id; }},
                     {"job", [&](const auto& name) { pod.membership.spark_job = name; }},
                     {"namespace", [&](const auto& name) { pod.namespace_name = name; }},
                     {"labels", [&](const auto& list) { pod.labels = pairs_of(list); }},
                     {"priority", [&](const auto& number) { pod.priority = std::stoi(number); }},
                     {"owner", [&](const auto& kind) { pod.owner = owners.at(kind); }},
                     {"on", [&](const auto& node) { pod.node_name = node; }},
                     {"foreign", [&](const auto&) { pod.ours = false; }},
                     {"deleting", [&](const auto&) { pod.deleting = true; }},
                     {"gates", [&](const auto& list) { pod.gates = items_of(list); }},
                     {"unsupported", [&](const auto& what) { pod.unsupported = what + " is not supported"; }}};
  setters.merge(node_filter_setters(pod.node_filter));
  add_resource_setters(setters, pod.requests);
  apply_words(setters, words);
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
