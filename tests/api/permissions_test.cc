#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "api/permissions/guarded_router.h"
#include "api/permissions/visible_explanation.h"
#include "api/permissions/visible_records.h"

namespace alicorn::api {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;

VisibleNamespaces only(const std::string& name, Instant created = {}) {
  VisibleNamespaces namespaces;
  namespaces.add(name, created);
  return namespaces;
}

TEST(GuardedRouter, ARouteThatTheTableLacksIsClosedToEverybody) {
  GuardedRouter router;
  const auto answer = [](const http::Call& /*call*/, const Viewer& /*viewer*/) { return http::Response(); };
  router.add({.pattern = "/api/v1/unlisted", .handler = answer});
  router.add({.method = "POST", .pattern = "/ws/v1/metrics", .handler = answer});
  router.add({.pattern = "/ws/v1/metrics", .handler = answer});
  EXPECT_EQ(router({.target = "/api/v1/unlisted"}, Viewer::unrestricted()).status, http::Status::Forbidden);
  EXPECT_EQ(router({.method = "POST", .target = "/ws/v1/metrics"}, Viewer::unrestricted()).status,
            http::Status::Forbidden);
  EXPECT_EQ(router({.target = "/ws/v1/metrics?a=b"}, {}).status, http::Status::Ok);
  for (const char* target : {"/api/v1/unlisted", "/nothing", "/ws/v1/metrics/../config", "/%zz"}) {
    EXPECT_EQ(router({.target = target}, {}).status, http::Status::Unauthorized) << target;
  }
}

TEST(VisibleExplanation, OthersAreSummedByQueueBeyondThoseThatWereNamed) {
  const auto gpus = [](Amount count) { return ResourceMap{{"nvidia.com/gpu", count}}; };
  const auto holder = [&](const char* application, const char* namespace_name, Amount count) {
    return HeldBy{.application = application,
                  .namespace_name = namespace_name,
                  .queue = "root.ml",
                  .user = "ann",
                  .used = gpus(count),
                  .weight = count};
  };
  PodExplanation pod = {
      .namespace_name = "own",
      .turn_of = "theirs",
      .holders = {.named = {holder("mine", "own", 9),
                            holder("theirs", "x", 8),
                            {.is_foreign = true, .used = gpus(1), .weight = 1}},
                  .others = {{.queue = "root.ml", .applications = 3, .used = gpus(16), .weight = 16}}}};
  pod.placeholders = {pod};
  EXPECT_THAT(namespaces_in(pod), ElementsAre("own", "x"));
  PodExplanation for_administrator = pod;
  hide_others(for_administrator, VisibleNamespaces::all());
  EXPECT_EQ(for_administrator.turn_of, "theirs");

  hide_others(pod, only("own"));
  for (const PodExplanation* part : {&pod, &pod.placeholders.front()}) {
    EXPECT_EQ(part->turn_of, "");
    EXPECT_THAT(part->holders.listed(),
                ElementsAre(FieldsAre("", "", "root.ml", "", false, 4, gpus(24), ResourceMap(), ResourceMap(), 24),
                            Field(&HeldBy::application, "mine"), Field(&HeldBy::is_foreign, true)));
  }
}

TEST(VisibleRecords, ATenantReadsThoseOfItsOwnNamespacesAndOfTheQueues) {
  const Instant now(std::chrono::hours(1));
  const auto is_shown = [&](Record record, Instant created = {}) {
    record.created = now;
    record.at = kNever;
    return visible_form(record, {.kind = Viewer::Kind::Tenant}, only("own", created)).has_value();
  };
  EXPECT_TRUE(is_shown({.type = RecordType::Request, .pod_name = "own/pod"}));
  EXPECT_TRUE(is_shown({.type = RecordType::Application, .namespace_name = "own"}));
  EXPECT_TRUE(is_shown({.type = RecordType::Queue, .object = "root.ml"}));
  EXPECT_FALSE(is_shown({.type = RecordType::Application, .namespace_name = "own"}, now + std::chrono::seconds(1)));
  EXPECT_FALSE(is_shown({.type = RecordType::Request, .pod_name = "own-too/pod"}));
  EXPECT_FALSE(is_shown({.type = RecordType::Application}));
  EXPECT_FALSE(is_shown({.type = RecordType::Queue, .object = "root.ml", .reference = "job"}));
  EXPECT_FALSE(is_shown({.type = RecordType::Node, .pod_name = "own/pod"}));
  EXPECT_FALSE(is_shown({.type = RecordType::UserOrGroup, .object = "ann"}));
}

}  // namespace
}  // namespace alicorn::api
