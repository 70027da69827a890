#include "soak/replay.h"

#include "harness/random/script.h"

namespace alicorn::test {
namespace {

Lines commands_among(Lines lines) {
  std::erase_if(lines,
                [](const std::string& line) { return line.empty() || line[0] == '#' || line.starts_with("=> "); });
  return lines;
}

}  // namespace

Replay replay(Sandbox& sandbox, const Lines& lines, Sandbox::Errors errors) {
  const auto play = [&] {
    Script script([&](const std::string& line) { sandbox.write(line); });
    for (const std::string& line : commands_among(lines)) {
      try {
        script.say({line});
      } catch (const NoSuchSubject&) {
        sandbox.strike_last_line();
      }
    }
  };
  std::optional<std::string> failure = sandbox.run(play, errors);
  return {.transcript = sandbox.lines(), .failure = std::move(failure)};
}

Lines shrink_failure(Sandbox& sandbox, const Lines& lines, const std::string& failure) {
  return shrink(commands_among(lines), [&](const Lines& candidate) -> std::optional<Lines> {
    const Replay again = replay(sandbox, candidate, Sandbox::Errors::Hidden);
    if (!again.failure || law_of(*again.failure) != law_of(failure)) return std::nullopt;
    return commands_among(again.transcript);
  });
}

std::string law_of(const std::string& failure) { return failure.substr(0, failure.find(':')); }

}  // namespace alicorn::test
