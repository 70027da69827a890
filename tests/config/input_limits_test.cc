#include "config/input_limits.h"

#include <gmock/gmock.h>

#include <string>

#include "config/queue_files.h"

namespace alicorn {
namespace {

std::string queues_nested(int levels) {
  return with_partition(repeated("queues: [{name: q, ", levels) + "limits: [{users: [ann], maxresources: {vcore: 1}}]" +
                        repeated("}]", levels));
}

std::string rules_nested(int levels) {
  return with_partition("queues: [], placementrules: [{" + repeated("name: user, parent: {", levels - 1) +
                        "name: user" + repeated("}", levels) + "]");
}

TEST(InputLimits, Depth) {
  std::string aliases = "- &a0 []\n";
  for (int i = 0; i < 500; ++i) aliases += fmt::format("- &a{} [*a{}]\n", i + 1, i);
  expect_verdicts({
      {queues_nested(kMaxLevels), kValid},
      {queues_nested(kMaxLevels + 1), "Queues are nested too deeply. Keep them within 64 levels."},
      {rules_nested(kMaxLevels), kValid},
      {rules_nested(kMaxLevels + 1), "Parent rules are nested too deeply."},
      {queues_nested(100'000), "nested too deeply"},
      {std::string(kMaxFileBytes, '['), "nested too deeply"},
      {repeated("- ", 100'000), "nested too deeply"},
      {aliases, "nested too deeply"},
  });
}

TEST(InputLimits, Size) {
  std::string largest = with_root("") + "\n#";
  largest.resize(kMaxFileBytes, '#');
  std::string doubling = "- &a0 {}\n";
  for (int i = 0; i < 60; ++i) doubling += fmt::format("- &a{0} [*a{1}, *a{1}]\n", i + 1, i);
  expect_verdicts({
      {largest, kValid},
      {largest + "#", "The file is larger than 8 MiB."},
      {doubling, "With its aliases written out, the file is larger than 8 MiB."},
      {with_root("properties: {" + numbered("p{}: v,", 2000) + "}, queues: [" + numbered("{{name: q{}}},", 2000) + "]"),
       "takes more than 128 MiB"},
      {with_root("limits: [{users: [" + numbered("u{},", 2000) + "], maxresources: {" + numbered("r{}: 1,", 2000) +
                 "}}]"),
       "takes more than 128 MiB"},
      {with_partition("queues: [], placementrules: [" +
                      numbered("{{name: user, filter: {{users: ['a{{999}}{}']}}}},", 1100) + "]"),
       "regular expressions are too large"},
  });
}

TEST(InputLimits, TenThousandSiblingsLoad) {
  const std::string queues = numbered("{{name: q{0}, limits: [{{users: [u{0}], maxapplications: 1}}]}},", 10'000);
  EXPECT_EQ(partition_of(with_queues(queues)).root.children.size(), 10'000);
}

TEST(InputLimits, AFloodOfProblemsIsCutShort) {
  const auto problems = problems_of(with_queues(numbered("{{name: q.{}}},", 1500)));
  ASSERT_EQ(problems.size(), Problems::kMostListed + 1);
  EXPECT_THAT(problems.back(), testing::HasSubstr("Further problems are not listed."));
  EXPECT_THAT(problems_of(with_queues(repeated("{a},", 110'000))),
              testing::ElementsAre(testing::HasSubstr("is not a key"), testing::HasSubstr("Further problems")));
}

}  // namespace
}  // namespace alicorn
