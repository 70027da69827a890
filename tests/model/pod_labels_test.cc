#include "model/pod_labels.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "model/spec_sharing.h"

namespace alicorn {
namespace {

StringMap listed(const PodLabels& labels) {
  StringMap all;
  labels.for_each([&](const std::string& key, const std::string& value) { all.emplace(key, value); });
  return all;
}

PodSpec executor(const std::string& job, const std::string& id) {
  return {.labels = {{"app", job}, {"id", id}, {"role", "executor"}}, .membership = Membership{.application_id = job}};
}

TEST(PodLabels, ExecutorsShareAllButTheirIdsWithTheirJobAndThoseWithOtherJobs) {
  SpecSharing sharing;
  const std::vector<PodSpecPtr> pods = {sharing.share(executor("a", "1")), sharing.share(executor("a", "2")),
                                        sharing.share(executor("b", "1")), sharing.share(executor("b", "2"))};
  EXPECT_EQ(pods[0]->labels.find("app"), pods[1]->labels.find("app"));
  EXPECT_EQ(pods[1]->labels.find("id"), pods[3]->labels.find("id"));
  EXPECT_EQ(listed(pods[3]->labels), (StringMap{{"app", "b"}, {"id", "2"}, {"role", "executor"}}));
}

TEST(PodLabels, SharingChangesNoLabelAndNoComparison) {
  constexpr std::array kKeys = {"a", "b", "c", "d"};
  std::minstd_rand random(1);
  SpecSharing sharing;
  std::vector<std::pair<StringMap, PodSpecPtr>> pods;
  while (pods.size() < 200) {
    StringMap labels;
    for (const char* key : kKeys) {
      if (random() % 8 != 0) labels[key] = std::string(random() % 2, 'x');
    }
    pods.emplace_back(labels, sharing.share({.labels = labels}));
  }
  for (const auto& [written, pod] : pods) {
    EXPECT_EQ(listed(pod->labels), written);
    EXPECT_EQ(*pod->labels.to_map(), written);
    EXPECT_EQ(pod->labels.size(), written.size());
    for (const char* key : kKeys) {
      const std::string* value = pod->labels.find(key);
      EXPECT_EQ(value != nullptr ? *value : "absent", written.contains(key) ? written.at(key) : "absent");
    }
    for (const auto& [others, other] : pods) EXPECT_EQ(pod->labels == other->labels, written == others);
  }
}

}  // namespace
}  // namespace alicorn
