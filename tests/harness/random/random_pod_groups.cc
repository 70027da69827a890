#include "harness/random/random_pod_groups.h"

#include <fmt/core.h>

namespace alicorn::test {

RandomPodGroups::RandomPodGroups(Script& script, Dice& dice, const Mix& mix) : script_(script), dice_(dice), mix_(mix) {
  if (mix.topology && dice.percent(50)) script_.say({"set levels", dice.pick({"zone", "zone host", "size zone"})});
  if (!mix.pod_groups) return;
  script_.say({"set group-recovery", dice.pick({"5s", "30s", "10m"})});
  script_.say({"set group-start", dice.pick({"5s", "1m"})});
  if (dice.percent(50)) script_.say({"set scheduler-names yunikorn volcano"});
}

void RandomPodGroups::make_one(const std::string& queue, const std::function<Words()>& any_traits) {
  const std::string name = dice_.pick({"co", "co2", "yco", "volcano", "yvolcano", "kueue"});
  const bool is_declared = name == "kueue" || script_.cluster().groups().contains(name);
  if (name != "kueue" && dice_.percent(is_declared ? 12 : 90)) declare(name, queue);
  if (dice_.percent(3)) script_.say({"remove group", name});
  if (dice_.percent(25)) {
    end_member();
    return;
  }
  Words words = dice_.percent(25) ? any_traits() : Words();
  words.push_back("queue=" + queue);
  add_members(name, words);
}

Words RandomPodGroups::topology() {
  if (!mix_.topology) return {};
  return {dice_.maybe(
      70, {"required=zone", "required=zone", "preferred=zone", "slices=zone:2", "required=zone slices=host:2"})};
}

void RandomPodGroups::declare(const std::string& name, const std::string& queue) {
  const std::size_t volcano = name.ends_with("volcano") ? 1 : 0;
  script_.say({"group", name, fmt::format("min={}", dice_.below(4 + (mix_.nodes / 3))), volcano != 0 ? "volcano" : "",
               name.starts_with('y') ? "namespace=y" : "", dice_.maybe(20, {"cpu=2", "cpu=4"}),
               dice_.maybe(10, {"malformed", "malformed=no", "malformed=no"}),
               dice_.percent(50 * volcano) ? "queue=" + queue : "",
               dice_.maybe(mix_.topology ? 40 * volcano : 0, {"required=1", "preferred=1", "required=zone"})});
}

void RandomPodGroups::add_members(const std::string& name, const Words& words) {
  const int first = members_made_ + 1;
  members_made_ += static_cast<int>(dice_.between(1, 3 + (mix_.nodes / 3)));
  Words own = {name.starts_with('y') ? "namespace=y" : "",
               name.ends_with("volcano") ? "grouped=volcano" : "grouped",
               name == "kueue" ? dice_.pick({"total=2", "total=3"}) : "",
               dice_.maybe(50, {"cpu=500m", "cpu=500m", "cpu=2"}),
               dice_.maybe(50, {"ranked"}),
               dice_.maybe(mix_.run_limits ? 80 : 0, {"limit=4s", "limit=20s", "limit=10m"}),
               dice_.maybe(20, {"leads", "mpi-worker"})};
  own.insert(own.end(), words.begin(), words.end());
  const Words asked = topology();
  own.insert(own.end(), asked.begin(), asked.end());
  script_.say({"pod", fmt::format("{}-{}..{}", name, first, members_made_)}, own);
}

void RandomPodGroups::end_member() {
  Words running;
  for (const auto& [name, pod] : script_.cluster().pods()) {
    if (pod->ours && pod->membership->pod_group && !pod->node_name.empty()) running.push_back(name);
  }
  for (const auto& [name, success] : script_.cluster().succeeded()) running.push_back(name);
  if (!running.empty()) script_.say({dice_.pick({"finish", "succeed"}), dice_.one_of(running)});
}

}  // namespace alicorn::test
