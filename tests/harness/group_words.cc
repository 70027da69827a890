#include "harness/group_words.h"

namespace alicorn::test {
namespace {

// "rack", or "2" for Volcano's tier.
TopologyLevel level_of(const std::string& text) {
  return text.find_first_of("0123456789") == 0 ? TopologyLevel{.tier = std::stol(text)} : TopologyLevel{.label = text};
}

Setters topology_setters(const std::function<TopologyRequest&()>& request) {
  return {{"required", [request](const auto& text) { request().required = level_of(text); }},
          {"preferred", [request](const auto& text) { request().preferred = level_of(text); }},
          {"pod-set", [request](const auto& name) { request().pod_set = name; }},
          // "block:4,rack:2"
          {"slices", [request](const auto& list) {
             request().slices.clear();
             for (const std::string& layer : items_of(list)) {
               request().slices.push_back({.label = cut(layer, ':').first, .size = std::stol(cut(layer, ':').second)});
             }
           }}};
}

}  // namespace

void edit(PodGroupSpec& group, const Words& words) {
  Setters setters = {
      {"volcano", [&](const auto&) { group.key.api = PodGroupApi::Volcano; }},
      {"namespace", [&](const auto& name) { group.key.namespace_name = name; }},
      {"min", [&](const auto& number) { group.minimum = std::stol(number); }},
      {"queue", [&](const auto& path) { group.queue = path; }},
      {"malformed", [&](const auto& text) { group.fault = text == "no" ? "" : "The PodGroup is malformed."; }},
      {"roles",
       [&](const auto& list) {
         for (const auto& [role, count] : pairs_of(list)) group.minimum_by_role[role] = std::stol(count);
       }},
      // "rack/replica": those with one value of the label `replica` require one rack.
      {"sub-groups", [&](const auto& text) {
         const auto [level, label] = cut(text, '/');
         group.sub_groups.push_back({.label_keys = {label}, .topology = {.required = level_of(level)}});
       }}};
  setters.merge(topology_setters([&]() -> TopologyRequest& { return group.topology; }));
  add_resource_setters(setters, group.min_resources);
  apply_words(setters, words);
}

void edit(JobSpec& job, const Words& words, Instant now) {
  apply_words({{"wants", [&](const auto& number) { job.wanted = std::stol(number); }},
               {"succeeded", [&](const auto& number) { job.succeeded = std::stol(number); }},
               {"ungrouped", [&](const auto&) { job.group.reset(); }},
               {"limit", [&](const auto& text) { job.run_limit = parse_duration(text); }},
               {"warns", [&](const auto& text) { job.warnings = {text}; }},
               {"ends-in", [&](const auto& text) { job.deadline = now + parse_duration(text).value(); }}},
              words);
}

Setters group_setters(PodSpec& pod) {
  const auto link = [&pod]() -> PodGroupLink& {
    std::optional<PodGroupLink>& own = pod.membership.edit().pod_group;
    return own ? *own : own.emplace();
  };
  const auto last_number = [&pod] { return std::stoi(pod.name.substr(pod.name.find_last_not_of("0123456789") + 1)); };
  Setters setters = {
      {"grouped",
       [link](const auto& api) { link().api = api == "volcano" ? PodGroupApi::Volcano : PodGroupApi::Coscheduling; }},
      {"total",
       [link](const auto& number) {
         link().api = PodGroupApi::Kueue;
         link().total_count = std::stoi(number);
       }},
      {"role", [link](const auto& name) { link().role = name; }},
      {"leads", [link](const auto&) { link().leads = true; }},
      {"may-shrink", [link](const auto&) { link().may_shrink = true; }},
      {"mpi-worker", [link](const auto&) { link().staging = Staging::MpiWorker; }},
      {"exclusive", [link](const auto&) { link().staging = Staging::ExclusiveLeader; }},
      {"jobs-in-set", [link](const auto& number) { link().jobs_in_set = std::stoi(number); }},
      {"ranked",
       [&pod, last_number](const auto& text) { pod.rank.index = text.empty() ? last_number() : std::stoi(text); }}};
  setters.merge(topology_setters([&pod]() -> TopologyRequest& { return pod.membership.edit().topology.edit(); }));
  return setters;
}

}  // namespace alicorn::test
