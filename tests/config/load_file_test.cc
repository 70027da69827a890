#include "config/review/load_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <string_view>

namespace alicorn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string file_with_leaf(std::string_view leaf) {
  return fmt::format("partitions: [{{name: default, queues: [{{name: root, queues: [{{name: {}}}]}}]}}]", leaf);
}

std::string manifest_with_leaf(std::string_view config_map, std::string_view leaf) {
  return fmt::format("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {}}}\ndata:\n  queues.yaml: |\n    {}\n",
                     config_map, file_with_leaf(leaf));
}

std::string only_leaf_of(const LoadedConfiguration& loaded) {
  return loaded.configuration->queues->default_partition().root.children.at(0).path;
}

ConfigMaps maps_in_force() {
  return {.overrides = {.data = {{"queues.yaml", file_with_leaf("old")}, {"service.clusterId", "kept"}}}};
}

TEST(LoadFile, TakesAQueueFileAManifestOrHelmValues) {
  EXPECT_EQ(only_leaf_of(load_file(file_with_leaf("a")).value()), "root.a");
  EXPECT_EQ(only_leaf_of(load_file(manifest_with_leaf("yunikorn-configs", "b")).value()), "root.b");
  EXPECT_EQ(only_leaf_of(load_file("yunikornDefaults:\n  queues.yaml: |\n    " + file_with_leaf("c")).value()),
            "root.c");
}

TEST(LoadFile, AQueueFileKeepsTheSettingsAndAManifestReplacesThem) {
  const LoadedConfiguration from_file = load_file(file_with_leaf("a"), maps_in_force()).value();
  EXPECT_EQ(only_leaf_of(from_file), "root.a");
  EXPECT_EQ(from_file.configuration->settings.cluster_id, "kept");
  const auto from_manifest = load_file(manifest_with_leaf("yunikorn-configs", "a"), maps_in_force());
  EXPECT_EQ(from_manifest.value().configuration->settings.cluster_id, Settings().cluster_id);
}

TEST(LoadFile, WarnsOfDefaultsThatAreOverridden) {
  const LoadedConfiguration loaded = load_file(manifest_with_leaf("yunikorn-defaults", "a"), maps_in_force()).value();
  EXPECT_EQ(only_leaf_of(loaded), "root.old");
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("has no effect")));
}

TEST(LoadFile, AFaultHasItsLineInTheOuterFile) {
  const auto loaded = load_file(manifest_with_leaf("yunikorn-configs", "a, maxapplication: 1"));
  ASSERT_FALSE(loaded);
  ASSERT_EQ(loaded.error().size(), 1);
  EXPECT_THAT(describe(loaded.error()[0], "f"), HasSubstr("f:6: \"maxapplication\""));
}

}  // namespace
}  // namespace alicorn
