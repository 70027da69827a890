#include "config/review/refused_text.h"

#include <gmock/gmock.h>

#include <string>

#include "config/queue_files.h"
#include "config/review/review.h"
#include "config/review/wrappers.h"

namespace alicorn {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::string text_refused_in(const ConfigMapData& overrides) {
  return load_configuration({}, overrides, nullptr).error().refused_text;
}

TEST(RefusedText, IsTheQueueFileIfThatAloneIsAtFault) {
  const std::string file = with_queue_a("maxapplications: many");
  EXPECT_EQ(text_refused_in({.data = {{"queues.yaml", file}, {"log.level", "info"}}}), file);
}

TEST(RefusedText, IsAManifestIfASettingIsAtFault) {
  const std::string text = text_refused_in({.data = {{"service.volumeBindTimeout", "soon"}}});
  EXPECT_THAT(review_file(text).errors, ElementsAre(FieldsAre(7, HasSubstr("service.volumeBindTimeout"), testing::_)));
}

TEST(RefusedText, IsNeverValid) {
  const std::string manifest = refused_manifests({.overrides = {.data = {{"queues.yaml", with_queue_a("")}}}});
  ASSERT_THAT(review_file(manifest).errors, testing::IsEmpty());
  for (const ConfigMapData& refused : std::initializer_list<ConfigMapData>{
           {.data = {{"queues.yaml", manifest}}},
           {.data = {{"queues.yaml", "# \x01\n" + with_queue_a("")}}},
           {.binary_data = {{"queues.yaml.gz", "not gzip"}}},
       }) {
    EXPECT_THAT(review_file(text_refused_in(refused)).errors, testing::Not(testing::IsEmpty()));
  }
}

TEST(RefusedText, ManifestsKeepEveryValue) {
  for (const std::string value : {"", "null", R"(a: "b\")", "a\n", "  a\n\n b", "\n\n", "a\n---\n\n", "\ta\n\tb\n",
                                  "a\rb\n", "\x01\n\u0085\u2028 é\U0001F984"}) {
    const ConfigMaps maps = {{.data = {{"a", value}, {"b", value}}},
                             {.data = {{"a", value}}, .binary_data = {{"c.gz", "\xFF"}}}};
    Problems problems;
    const WrappedMaps read = unwrap(refused_manifests(maps), problems, problems).value();
    EXPECT_EQ(problems.count(), 0) << value;
    EXPECT_EQ((ConfigMaps{read.defaults.content, read.overrides.content}), maps) << value;
  }
}

}  // namespace
}  // namespace alicorn
