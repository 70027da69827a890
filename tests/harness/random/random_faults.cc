#include "harness/random/random_faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace alicorn::test {

void RandomFaults::take_step() {
  interrupt();
  if (mix_.faulty_writes) {
    toggle_refusal();
    disturb_writes();
  }
  pass_time();
  script_.say({"step"}, mix_.late_watches ? order_of_streams() : Words());
}

void RandomFaults::pass_time() {
  const std::size_t draw = dice_.below(100);
  if (draw < 2) {  // The engine keeps up for a while, and is woken when it asks to be.
    script_.say({"end manual-steps"});
    script_.say({"sleep", dice_.pick({"3s", "35s", "70s"})});
    script_.say({"mode manual-steps"});
  } else if (draw < 6) {
    script_.say({"sleep", dice_.pick({"35s", "35s", "70s", "130s"})});
  } else if (draw < 75) {
    script_.say({"sleep", dice_.pick({"100ms", "500ms", "1s", "1s", "2s"})});
  }
}

void RandomFaults::interrupt() {
  if (mix_.restarts && dice_.percent(4)) script_.say({"restart"});
  if (mix_.late_watches && dice_.percent(5)) {
    script_.say({"relist", dice_.maybe(75, {"pods", "pods", "nodes", "namespaces", "budgets", "claims", "volumes",
                                            "pod-groups", "resource-claims", "slices"})});
  }
}

void RandomFaults::toggle_refusal() {
  if (!refusal_.empty()) {
    if (dice_.percent(12)) script_.say({"end", std::exchange(refusal_, "")});
  } else if (dice_.percent(4)) {
    refusal_ = dice_.pick({"refuse-", "refuse-", "misroute-"});
    refusal_ += dice_.pick({"bind", "create", "preempt", "delete", "delete", "mark", "fail", "select", "phase"});
    if (mix_.devices && dice_.percent(40))
      refusal_ = dice_.pick({"refuse-allocate", "refuse-protect", "misroute-allocate", "refuse-name-claim"});
    script_.say({"mode", refusal_});
  }
}

// A name stands for the latest write that has it, so each is drawn for once.
void RandomFaults::disturb_writes() {
  std::map<std::pair<bool, std::string>, TestServer::OpenWrite> writes;
  for (const TestServer::OpenWrite& write : script_.scenario().server().open_writes()) {
    writes[{!write.answered, write.name}] = write;
  }
  for (const auto& [key, write] : writes) disturb(write);
}

void RandomFaults::disturb(const TestServer::OpenWrite& write) {
  const auto can_land = [&] {
    return std::ranges::any_of(script_.scenario().server().open_writes(),
                               [&](const auto& open) { return open.name == write.name && !open.result; });
  };
  if (write.answered) {
    if (dice_.percent(20) && can_land()) script_.say({"land", write.name});
    return;
  }
  if (!dice_.percent(write.delayed ? 45 : 30)) return;
  const std::size_t draw = dice_.below(100);
  if (draw < 25 && can_land()) {
    script_.say({"land", write.name});
  } else if (draw < 55) {
    script_.say(write.delayed ? Words{"answer", write.name, "landed"} : Words{"delay", write.name});
  } else {
    script_.say(
        {"answer", write.name,
         dice_.pick({"lost", "lost", "unclear", "unclear", "refused", "throttled", "throttled 5s", "conflict"})});
  }
}

Words RandomFaults::order_of_streams() {
  const auto any_stream = [&] {
    if (mix_.devices && dice_.percent(30)) return dice_.pick({"resource-claims", "resource-claims", "slices"});
    return dice_.percent(mix_.volumes ? 25 : 0) ? dice_.pick({"claims", "volumes"})
                                                : dice_.pick({"pods", "pods", "pods", "nodes", "nodes", "answers",
                                                              "answers", "namespaces", "queues", "pod-groups"});
  };
  if (dice_.percent(20)) {
    const std::string stream = any_stream();
    stalls_[stream] = dice_.between(1, 5);
  }
  Words order;
  for (auto& [stream, steps] : stalls_) {
    if (steps == 0) continue;
    --steps;
    order.push_back(fmt::format("{}={}", stream, dice_.percent(60) ? 0 : dice_.below(5)));
  }
  if (const std::string first = any_stream(); dice_.percent(40) && !(stalls_.contains(first) && !order.empty())) {
    order.insert(order.begin(), first);
  }
  return order;
}

}  // namespace alicorn::test
