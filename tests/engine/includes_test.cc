#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace alicorn::test {
namespace {

// A file may include those of its own folder and of the folders before it.
constexpr auto kLayers = std::to_array<std::string_view>(
    {"base/", "cel/", "config/", "model/", "constraints/", "engine/state/", "engine/search/", "engine/queueing/",
     "engine/planning/", "engine/commit/", "engine/gangs/", "engine/admission/", "engine/report/", "engine/"});

// Past the last for a path outside them all.
std::size_t layer_of(std::string_view path) {
  return std::ranges::find_if(kLayers, [&](std::string_view layer) { return path.starts_with(layer); }) -
         kLayers.begin();
}

TEST(Includes, RunOneWay) {
  constexpr std::string_view kDirective = "#include \"";
  const std::filesystem::path sources = ALICORN_SOURCE_DIR "/src";
  std::vector<std::string> wrong_way;
  std::size_t includes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(sources)) {
    const std::string path = entry.path().lexically_relative(sources);
    if (!entry.is_regular_file() || layer_of(path) == kLayers.size()) continue;
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with(kDirective)) continue;
      ++includes;
      if (layer_of(line.substr(kDirective.size())) > layer_of(path))
        wrong_way.emplace_back(path).append(": ").append(line);
    }
  }
  EXPECT_GT(includes, 0U);
  EXPECT_THAT(wrong_way, testing::IsEmpty());
}

}  // namespace
}  // namespace alicorn::test
