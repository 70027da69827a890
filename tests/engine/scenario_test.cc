#include "harness/scenario.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace alicorn::test {
namespace {

const char* const kScenarioFolder = ALICORN_SOURCE_DIR "/tests/engine/scenarios/";

std::vector<std::string> scenario_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kScenarioFolder)) {
    if (entry.path().extension() == ".txt") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

class Scenarios : public testing::TestWithParam<std::string> {};

// Plays the file's commands, writes the file out again with what really happened, and compares the two.
TEST_P(Scenarios, GoAsWritten) {
  std::ifstream file(kScenarioFolder + GetParam() + ".txt");
  std::string written;
  std::string played;
  std::optional<Scenario> scenario(std::in_place);
  for (std::string line; std::getline(file, line);) {
    written += line + "\n";
    if (line.starts_with("=> ")) continue;
    played += line + "\n";
    if (line == "---") {
      scenario.emplace();
    } else if (!line.empty() && !line.starts_with('#')) {
      try {
        for (const std::string& outcome : scenario->play(line)) played += "=> " + outcome + "\n";
      } catch (const std::exception& error) {
        FAIL() << line << ": " << error.what();
      }
    }
  }
  ASSERT_NE(written.find("\n=> "), std::string::npos) << "the scenario expects nothing";
  EXPECT_EQ(written, played);
}

INSTANTIATE_TEST_SUITE_P(Engine, Scenarios, testing::ValuesIn(scenario_names()),
                         [](const auto& file) { return file.param; });

}  // namespace
}  // namespace alicorn::test
