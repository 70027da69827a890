#include "harness/random/random_devices.h"

#include <fmt/core.h>

#include <set>

#include "harness/device_words.h"

namespace alicorn::test {

void RandomDevices::set_up() {
  if (!mix_.devices) return;
  const bool serves = dice_.percent(50);
  if (!serves && dice_.percent(70)) script_.say({"set device-classes gpu:gpu"});
  script_.say({"deviceclass gpu", serves ? "serves=gpu" : ""});
  script_.say({"deviceclass mig"});
  script_.say({"deviceclass any cel=true"});
  for (std::size_t node = 0; node < mix_.nodes; ++node) put_slice(node);
  if (dice_.percent(25)) script_.say({"slice far devices=2 model=b", dice_.maybe(70, {"nodes=zone:In:a|b"})});
  for (int i = 0; i < 3; ++i) put_claim();
}

void RandomDevices::make_one() {
  const std::size_t node = dice_.below(mix_.nodes);
  switch (dice_.below(10)) {
    case 0: script_.say({"remove slice", fmt::format("s{}", node)}); break;
    case 1:
    case 2: put_slice(node); break;
    case 3:
      script_.say(
          {dice_.pick({"remove deviceclass mig", "deviceclass mig", "deviceclass gpu", "deviceclass gpu serves=gpu"})});
      break;
    case 4: script_.say({"set device-classes", dice_.pick({"gpu:gpu", "gpu:gpu,mig:gpu", "mig:gpu"})}); break;
    case 5: script_.say({"remove resourceclaim", dice_.pick({"r0", "r1", "y/r0"})}); break;
    default: put_claim();
  }
}

void RandomDevices::free_some() {
  std::set<std::string> labels;
  for (const auto& claim : script_.cluster().devices().all<ResourceClaimSpec>()) {
    const auto has_gone = [&](const ClaimConsumer& pod) {
      return !script_.cluster().pods().contains(pod.name) || script_.cluster().pods().at(pod.name)->uid != pod.uid;
    };
    if ((claim->deleting || std::ranges::any_of(claim->consumers, has_gone)) && dice_.percent(50))
      labels.insert(label_of_claim(claim->key));
  }
  for (const std::string& label : labels) script_.say({"free", label});
}

Words RandomDevices::claims() {
  if (!mix_.devices) return {};
  return {dice_.percent(50) ? "devices=" + requests() : "", dice_.maybe(20, {"uses=r0", "uses=r0", "uses=r1"})};
}

void RandomDevices::put_slice(std::size_t node) {
  script_.say(
      {"slice", fmt::format("s{0} node=n{0}", node), dice_.pick({"devices=1", "devices=2", "devices=2", "devices=4"}),
       dice_.maybe(85, {"model=a", "model=a", "model=b"}),
       dice_.maybe(40, {"memory=4 shared", "memory=4 step=2 shared", "devices=1 partitioned", "devices=2 partitioned"}),
       dice_.maybe(10, {"tainted", "slices=2", "unsupported"})});
}

void RandomDevices::put_claim() {
  const std::string key = dice_.pick({"default/r0", "default/r1", "y/r0"});
  if (script_.cluster().devices().find<ResourceClaimSpec>(key) == nullptr)
    script_.say({"resourceclaim", key, "wants=" + requests()});
}

std::string RandomDevices::requests() {
  if (dice_.percent(55)) return dice_.pick({"gpu:1", "gpu:1", "gpu:2"});
  return dice_.pick({"gpu:1:model@a", "gpu:all", "gpu:2|gpu:1", "gpu:1:model@b|mig:1", "mig:1", "mig:2:same@root",
                     "any:1", "gpu:1:memory@1", "gpu:1:memory@3", "gpu:2:same@root", "gpu:2:distinct@root",
                     "gpu:1+any:1:model@b", "gpu:1:admin", "gpu:1:tolerate"});
}

}  // namespace alicorn::test
