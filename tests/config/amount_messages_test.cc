#include <gmock/gmock.h>

#include <random>
#include <string>

#include "config/quantity.h"
#include "config/queue_files.h"

namespace alicorn {
namespace {

std::string with_nested_max(std::string_view outer, std::string_view inner) {
  return with_queue_a(
      fmt::format("resources: {{max: {{{}}}}}, queues: [{{name: b, resources: {{max: {{{}}}}}}}]", outer, inner));
}

TEST(AmountsInMessages, AreForPeopleInTheCauseAndForTheFileInTheFix) {
  expect_verdicts({
      {with_nested_max("vcore: 12250m", "vcore: 13"),
       "max of 13 cores, but root.a above it has 12.25 cores. Set vcore to at most 12250m here"},
      {with_nested_max("memory: 100G", "memory: 738Gi"),
       "max of 738Gi, but root.a above it has 93.13Gi. Set memory to at most 100G here"},
      {with_nested_max("nvidia.com/gpu: 1", "nvidia.com/gpu: 2"), "max of 2 GPUs, but root.a above it has 1 GPU."},
      {with_nested_max("memory: 1Gi", "memory: 1025Mi"), "max of 1025Mi, but root.a above it has 1Gi."},
      {with_nested_max("memory: 1Gi", "memory: 1073741825"), "max of 1073741825 bytes, but root.a above it has 1Gi."},
  });
}

TEST(AmountsInMessages, OneThatIsCopiedIntoTheFileGetsTheTextToWrite) {
  const auto with_max = [](std::string_view max) {
    return with_queue_a(fmt::format("resources: {{max: {{{}}}}}", max));
  };
  expect_verdicts({
      {with_max("vcore: 12.25"), "Write 12250m,"},
      {with_max("vcore: 0.05 cores"), "Write 50m,"},
      {with_max("vcore: 4 cores"), "Write 4,"},
      {with_max("memory: 738.13Gi"), "Write 755846Mi,"},
      {with_max("memory: 1.5G"), "Write 1500M,"},
      {with_max("memory: 99.5Ei"), "Write a whole number"},
      {with_max("nvidia.com/gpu: 0.5"), "Write a whole number"},
  });
}

TEST(AmountsInMessages, NeverReadTheSameAndCanBeTypedBack) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const Amount unit = i % 3 == 0 ? 1 : 1000 + (i % 3 - 1) * 24;
    const Amount amount = static_cast<Amount>(random() >> (22 + random() % 42)) * unit * unit;
    for (const char* resource : {"vcore", "memory", "ephemeral-storage", "example.com/fpga"}) {
      EXPECT_EQ(parse_queue_quantity(resource, spell_quantity(resource, amount)), amount) << resource;
      const auto [more, less] = describe_both(resource, amount + 1, amount);
      EXPECT_NE(more, less);
    }
  }
}

}  // namespace
}  // namespace alicorn
