#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <memory>
#include <string>
#include <vector>

#include "api/browse/routes.h"
#include "api/scene.h"

namespace alicorn::api {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class JobRoutes : public Scene {
 protected:
  void SetUp() override {
    view_.applications.clear();
    view_.rejected.clear();
    view_.pods.clear();
    view_.nodes.clear();
    for (QueueRow& queue : view_.queues) queue.applications.clear();
    const auto gated = std::make_shared<const PodSpec>(PodSpec{.namespace_name = "web", .name = "held-0"});
    view_.unadmitted = {{.id = "held",
                         .namespace_name = "web",
                         .waiting_pods = 1,
                         .waiting_by_cause = {{Cause::Gates, 1}},
                         .unadmitted = {{.spec = gated, .cause = Cause::Gates, .why = "gated"}}}};
    const EndedPod victim = {
        .ending = {.outcome = Outcome::Preempted, .detail = "by a pod in root.b", .pod = "worker-7"},
        .preemption = std::make_shared<const PreemptionNote>(
            PreemptionNote{.for_namespace = "web", .why = "by web/secret", .victims_why = "by a pod in root.b"})};
    ApplicationRow run = {.id = "train",
                          .namespace_name = "data",
                          .state = ApplicationState::Completed,
                          .finished = Instant(),
                          .ending = victim.ending,
                          .ended_pods = {.latest = {victim}, .preemptions = 1, .preempted = {victim}}};
    view_.finished = {std::make_shared<const ApplicationRow>(run)};
    run.ending = {.outcome = Outcome::OomKilled, .pod = "worker-8"};
    run.ended_pods = {};
    view_.finished.push_back(std::make_shared<const ApplicationRow>(run));
  }

  std::string read(const std::string& path, const Viewer& viewer = Viewer::unrestricted()) const {
    const EngineAccess access = engine();
    GuardedRouter router = routes(access, events_, history_, metrics_);
    browse::add_routes({.view = access.view, .events = &events_, .history = &history_},
                       std::make_shared<ReplyThreads>(), router);
    http::Response response = router({.target = "/api/v1/" + path}, viewer);
    while (response.rest && response.rest(response.body)) {
    }
    return response.body;
  }

  std::vector<std::string> listed(const std::string& query, const Viewer& viewer = Viewer::unrestricted()) const {
    std::vector<std::string> ids;
    const boost::json::value page = parsed(read("applications?sort=id&" + query, viewer));
    for (const boost::json::value& item : page.at("items").as_array()) ids.emplace_back(item.at("id").as_string());
    return ids;
  }

  static Viewer tenant_of(const std::string& own) {
    const auto review = [own](const NamespaceNames& asked) {
      VisibleNamespaces namespaces;
      if (asked.contains(own)) namespaces.add(own, {});
      return namespaces;
    };
    return {.kind = Viewer::Kind::Tenant, .user = "ann", .review_namespaces = review};
  }
};

TEST_F(JobRoutes, TheListIsFilteredByOutcomeAndByCause) {
  EXPECT_THAT(listed("outcome=OOMKilled"), ElementsAre("train"));
  EXPECT_THAT(listed("status=failed"), ElementsAre("train"));
  EXPECT_THAT(listed("outcome=Preempted"), IsEmpty());
  EXPECT_THAT(listed("outcome=Preempted&runs=all"), ElementsAre("train"));
  EXPECT_THAT(listed("runs=all"), ElementsAre("held", "train", "train"));
  EXPECT_THAT(listed("cause=gates&status=waiting&queue=root"), ElementsAre("held"));
  EXPECT_THAT(listed("cause=nodes"), IsEmpty());
  EXPECT_THAT(read("applications?outcome=oom"), HasSubstr("use one of Succeeded, Failed, OOMKilled"));
  EXPECT_THAT(read("applications?cause=x"), HasSubstr("Unknown cause"));
}

TEST_F(JobRoutes, ASearchFindsPodsAndNamespaces) {
  for (const std::string search : {"worker-8", "data/worker-8", "data/train", "oomkilled"})
    EXPECT_THAT(listed("search=" + search), ElementsAre("train")) << search;
  EXPECT_THAT(listed("search=web/held-0"), ElementsAre("held"));
  EXPECT_THAT(listed("search=data/held-0"), IsEmpty());
  EXPECT_EQ(parsed(read("pods?application=held&search=web/held-0")).at("total"), 1);
  EXPECT_EQ(parsed(read("pods?application=held&state=running")).at("total"), 0);
}

TEST_F(JobRoutes, ATenantSeesOnlyItsOwnUnadmittedPods) {
  EXPECT_THAT(listed("", tenant_of("web")), ElementsAre("held"));
  EXPECT_THAT(listed("", tenant_of("data")), ElementsAre("train"));
  EXPECT_THAT(listed("search=held-0", tenant_of("data")), IsEmpty());
  EXPECT_THAT(read("pods?application=held", tenant_of("web")), HasSubstr("held-0"));
  EXPECT_THAT(read("pods?application=held", tenant_of("data")), Not(HasSubstr("held-0")));
}

TEST_F(JobRoutes, PreemptionsOfEarlierRunsAreKeptAndNameOnlyAVisiblePreemptor) {
  const auto detail = [this](const Viewer& viewer) {
    return parsed(read("applications/train", viewer)).at_pointer("/preempted/items/0/detail");
  };
  EXPECT_EQ(detail(Viewer::unrestricted()), "by web/secret");
  EXPECT_EQ(detail(tenant_of("data")), "by a pod in root.b");
  EXPECT_THAT(read("applications/train", tenant_of("data")), Not(HasSubstr("secret")));
}

}  // namespace
}  // namespace alicorn::api
