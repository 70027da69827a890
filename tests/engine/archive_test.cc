#include "engine/state/archive.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "base/limits.h"

namespace alicorn::engine {
namespace {

ApplicationRow rejected_row(const std::string& namespace_name, std::size_t number, std::size_t bytes) {
  return {.id = std::to_string(number),
          .namespace_name = namespace_name,
          .user = {.groups = {std::string(bytes, 'g')}},
          .state = ApplicationState::Rejected,
          .history = {{.state = ApplicationState::Rejected}}};
}

TEST(Archive, IsBoundedByBytesAndByRowsAndAFloodCostsOnlyItsOwnNamespace) {
  for (const std::size_t bytes : {std::size_t{1}, 100 * limits::kKibibyte}) {
    const std::size_t most_rows = std::min(limits::kArchiveRows, limits::kArchiveBytes / bytes);
    Archive archive;
    archive.add(rejected_row("quiet", 0, bytes), std::nullopt);
    for (std::size_t n = 1; n <= 2 * most_rows; ++n) archive.add(rejected_row("flood", n, bytes), std::nullopt);

    const auto rows = archive.rows();
    EXPECT_LE(rows.size(), most_rows);
    EXPECT_GT(rows.size(), most_rows * 9 / 10);
    EXPECT_EQ(rows.front()->namespace_name, "quiet");
    EXPECT_EQ(rows.back()->id, std::to_string(2 * most_rows));
    EXPECT_EQ(archive.counts().at(ApplicationState::Rejected), rows.size());
  }
}

}  // namespace
}  // namespace alicorn::engine
