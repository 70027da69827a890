#include "harness/random/random_run.h"

#include "harness/random/random_changes.h"
#include "harness/random/random_faults.h"

namespace alicorn::test {
namespace {

// For a few of the pods that still wait, one remedy each.
void follow_remedies(Script& script, Dice& dice) {
  for (int tries = 0; tries < 4; ++tries) {
    Words waiting;
    for (const auto& [name, pod] : script.cluster().pods()) {
      if (pod->ours && pod->node_name.empty() && !pod->membership->placeholder) waiting.push_back(name);
    }
    if (waiting.empty()) return;
    const std::string pod = dice.one_of(waiting);
    const auto remedies = script.remedies_for(pod);
    if (remedies.empty()) continue;
    script.say({"follow", pod, dice.one_of(remedies).first});
    script.say({"rest"});
  }
}

}  // namespace

void play_random_run(Script& script, std::uint64_t seed, const std::optional<Mix>& given_mix) {
  Dice dice(seed);
  const Mix mix = given_mix ? *given_mix : draw_mix(dice);
  for (const char* line : {"mode manual-steps", "mode no-waits", "laws", "mode recreate-victims"}) script.say({line});
  if (mix.slow_exits) script.say({"mode slow-exits"});
  if (mix.standby) script.say({"start-standby"});

  RandomChanges changes(script, dice, mix);
  RandomFaults faults(script, dice, mix);
  const std::size_t last_step_of_leader = dice.between(mix.steps / 2, mix.steps);
  for (std::size_t step = 1; step <= mix.steps; ++step) {
    for (std::size_t count = dice.below(3); count > 0; --count) changes.make_one();
    changes.let_others_work();
    faults.take_step();
    if (mix.standby && step == last_step_of_leader) script.say({"fail-over"});
  }
  script.say({"set hold-stall 1h"});  // Stalled holds take each other's place for ever, and each time is a step.
  script.say({"rest"});
  follow_remedies(script, dice);
  for (const char* line : {"finish *", "rest"}) script.say({line});
}

}  // namespace alicorn::test
