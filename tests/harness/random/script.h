#pragma once

#include <absl/strings/str_join.h>

#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/laws/violation.h"
#include "harness/scenario.h"

namespace alicorn::test {

// Is given each line before it is played, and then each line of the engine's answer, as a scenario file has them.
using Transcriber = std::function<void(const std::string&)>;

// A scenario that is made up as it is played. Its lines are all there is to it, so they replay it.
class Script {
 public:
  explicit Script(Transcriber transcribe, Scrutiny scrutiny = Scrutiny::Totals)
      : transcribe_(std::move(transcribe)), scenario_(scrutiny) {}

  // Blank words are left out.
  void say(Words words, const Words& more = {}) {
    words.insert(words.end(), more.begin(), more.end());
    std::erase(words, "");
    const std::string line = absl::StrJoin(words, " ");
    transcribe_(line);
    try {
      transcribe_answer(scenario_.play(line));
    } catch (const Violation&) {
      transcribe_answer(scenario_.cut_short());
      throw;
    }
  }

  Scenario::Cost take_cost() { return scenario_.take_cost(); }
  const Scenario& scenario() const { return scenario_; }
  std::map<std::string, std::string> remedies_for(const std::string& pod) {
    return scenario_.follower_for(pod).remedies();
  }
  const TestCluster& cluster() const { return scenario_.cluster(); }

 private:
  void transcribe_answer(const std::vector<std::string>& outcomes) const {
    for (const std::string& outcome : outcomes) transcribe_("=> " + outcome);
  }

  Transcriber transcribe_;
  Scenario scenario_;
};

}  // namespace alicorn::test
