#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <memory>
#include <string>
#include <vector>

#include "api/scene.h"

namespace alicorn::api {
namespace {

// The messages are labels, by which the tests tell the records apart.
class EventFilters : public Scene {
 protected:
  EventFilters() {
    Record preempted = note("preempted", "ml/train-1-0", "train-1", "root.ml", "n1");
    preempted.preemption = std::make_shared<const PreemptionNote>(
        PreemptionNote{.victim_application = "train-1", .for_application = "urgent", .for_namespace = "ops"});
    events_.append({submitted("earlier", "ml", "train-1"),
                    note("of earlier", "ml/train-1-0", "train-1", "root.ml", "n10"),
                    submitted("other's", "web", "train-1"),
                    note("of other's", "web/train-1-0", "train-1", "root.mlops", ""),
                    submitted("latest", "ml", "train-1"),
                    note("of ten", "ml/train-10-0", "train-10", "root.ml.a", "n10"),
                    note("of suffixed", "etl/train-1-0", "train-1@etl", "root.etl", ""),
                    preempted,
                    {.type = RecordType::Node, .object = "n1", .message = "node"}});
  }

  static Record submitted(const char* label, const char* namespace_name, const char* id) {
    return {.type = RecordType::Application,
            .detail = RecordDetail::ApplicationNew,
            .object = id,
            .message = label,
            .namespace_name = namespace_name,
            .application = id};
  }

  static Record note(const char* label, const char* pod, const char* id, const char* queue, const char* node) {
    return {.object = "uid", .message = label, .pod_name = pod, .application = id, .queue = queue, .node = node};
  }

  std::vector<std::string> labels(const std::string& query) const {
    const boost::json::value reply = get("/api/v1/visible/events?" + query);
    std::vector<std::string> found;
    for (const auto& record : reply.at("records").as_array()) found.emplace_back(record.at("message").as_string());
    return found;
  }
};

using testing::ElementsAre;

TEST_F(EventFilters, AnApplicationHasTheEventsOfAllItsRunsAndNoneOfAnotherWithALikeId) {
  EXPECT_THAT(labels("application=train-1"), ElementsAre("earlier", "of earlier", "latest", "preempted"));
  EXPECT_THAT(labels("application=urgent"), ElementsAre("preempted"));
  EXPECT_THAT(labels("application=train"), ElementsAre());
}

TEST_F(EventFilters, ANamespaceChoosesAmongApplicationsWithOneId) {
  EXPECT_THAT(labels("application=train-1&namespace=web"), ElementsAre("other's", "of other's"));
  EXPECT_THAT(labels("application=train-1&namespace=etl"), ElementsAre("of suffixed"));
}

TEST_F(EventFilters, AFollowerMissesNothingWhenAnIdIsTakenAgain) {
  EXPECT_THAT(labels("application=train-1&namespace=ml&start=1"), ElementsAre("of earlier", "latest", "preempted"));
}

TEST_F(EventFilters, NamesMatchWhole) {
  EXPECT_THAT(labels("node=n1"), ElementsAre("preempted", "node"));
  EXPECT_THAT(labels("queue=root.ML"), ElementsAre("of earlier", "of ten", "preempted"));
  EXPECT_THAT(labels("pod=ml/train-1-0"), ElementsAre("of earlier", "preempted"));
  EXPECT_THAT(labels("pod=train-10-0"), ElementsAre("of ten"));
  EXPECT_THAT(labels("kind=node&name=n1"), ElementsAre("node"));
}

TEST_F(EventFilters, TheCountIsOfThoseThatMatch) {
  EXPECT_THAT(labels("namespace=web&count=1"), ElementsAre("of other's"));
  EXPECT_THAT(labels("type=warning&count=1"), ElementsAre("preempted"));
  EXPECT_THAT(labels("type=normal&node=n1"), ElementsAre("node"));
}

TEST_F(EventFilters, OnlyYuniKornsFormHasItsSpellingOfAmounts) {
  events_.append({{.object = "uid",
                   .message = "'uid' asks for map[vcore:12250]",
                   .pod_name = "ml/big",
                   .readable_message = "'uid' asks for 12.25 cores"}});
  EXPECT_EQ(get("/api/v1/visible/events?count=1&form=readable").at_pointer("/records/0/text"),
            "'ml/big' asks for 12.25 cores");
  EXPECT_EQ(get("/ws/v1/events/batch?start=9").at_pointer("/EventRecords/0/message"),
            "'uid' asks for map[vcore:12250]");
}

TEST_F(EventFilters, AnUnknownChoiceIsRefused) {
  EXPECT_EQ(refusal("/api/v1/visible/events?type=loud"), R"(400 Unknown type "loud": use one of normal, warning.)");
  EXPECT_EQ(refusal("/api/v1/visible/events?form=x"), R"(400 Unknown form "x": use yunikorn or readable.)");
}

}  // namespace
}  // namespace alicorn::api
