#include "harness/random/hostile_tenant.h"

#include <fmt/core.h>

#include "harness/laws/tenant_laws.h"

namespace alicorn::test {

HostileTenant::HostileTenant(Script& script, Dice& dice, const Mix& mix) : script_(script), dice_(dice), mix_(mix) {
  if (mix.hostile_tenant) script_.say({"namespace", std::string(kHostileNamespace), dice_.maybe(30, {"max=cpu:1"})});
}

void HostileTenant::submit(const std::string& queue) {
  const std::string name = fmt::format("h-{}", ++pods_made_);
  if (mix_.faulty_writes && dice_.percent(15)) script_.say({"mode", "refuse-bind-" + name});
  // These are the IDs that its neighbours use.
  std::string id = dice_.pick({"app=a", "app=a", "app=y", "app=g"});
  id += std::to_string(dice_.below(3));
  const Words claim = false_claim();
  script_.say({"pod", name, fmt::format("namespace={}", kHostileNamespace), fmt::format("user={}", kHostileUser),
               dice_.percent(15) ? "unnamed" : id, "queue=" + queue, dice_.maybe(50, {"cpu=500m", "cpu=2"}),
               dice_.maybe(50, {"priority=10", "priority=5"})},
              claim);
}

Words HostileTenant::false_claim() {
  switch (dice_.below(8)) {
    case 0:
    case 1: return {"daemon-on=" + any_node(), dice_.maybe(20, {"never-preempts"})};
    case 2: return {"on=" + any_node()};
    case 3: return {"gang=a:1:1,b:2:500m", "timeout=5s", dice_.maybe(50, {"hard"}), "member=a"};
    case 4: return {"placeholder", "member=b", dice_.percent(50) ? "on=" + any_node() : ""};
    case 5:
      return {fmt::format("resources={}{}-:{}", kMadeUpResourcePrefix, pods_made_, dice_.between(50, 70)),
              dice_.percent(50) ? "on=" + any_node() : ""};
    default: return {};
  }
}

}  // namespace alicorn::test
