#include "model/ending.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace alicorn {
namespace {

struct OutcomeWords {
  std::string_view name;
  std::string_view predicate;
};

// Indexed by Outcome.
constexpr auto kOutcomeWords = std::to_array<OutcomeWords>({
    {.name = "Succeeded", .predicate = "succeeded"},
    {.name = "Failed", .predicate = "failed"},
    {.name = "OOMKilled", .predicate = "ran out of memory"},
    {.name = "Preempted", .predicate = "was preempted"},
    {.name = "Evicted", .predicate = "was evicted"},
    {.name = "GangFailed", .predicate = "failed as a gang"},
    {.name = "Deleted", .predicate = "was deleted while it ran"},
    {.name = "Cancelled", .predicate = "was deleted while it waited"},
    {.name = "Unknown", .predicate = "ended while the scheduler was not watching"},
});

}  // namespace

std::string_view name_of(Outcome outcome) { return kOutcomeWords.at(std::to_underlying(outcome)).name; }

std::optional<Outcome> outcome_named(std::string_view name) {
  const auto* found = std::ranges::find(kOutcomeWords, name, &OutcomeWords::name);
  if (found == kOutcomeWords.end()) return std::nullopt;
  return static_cast<Outcome>(found - kOutcomeWords.begin());
}

std::vector<std::string> outcome_names() {
  std::vector<std::string> names;
  std::ranges::transform(kOutcomeWords, std::back_inserter(names),
                         [](const OutcomeWords& words) { return std::string(words.name); });
  return names;
}

std::string describe(const Ending& ending) {
  std::string text = ending.pod.empty() ? "it " : "pod " + ending.pod + " ";
  text += kOutcomeWords.at(std::to_underlying(ending.outcome)).predicate;
  return ending.detail.empty() ? text : text + ": " + ending.detail;
}

}  // namespace alicorn
