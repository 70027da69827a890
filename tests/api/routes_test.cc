#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <string>
#include <utility>

#include "api/scene.h"

namespace alicorn::api {
namespace {

using testing::Contains;
using testing::Pair;
using testing::StartsWith;
using Routes = Scene;

TEST_F(Routes, PartitionsCountWhatTheyHold) {
  EXPECT_EQ(get("/ws/v1/partitions"), parsed(R"([
    {"clusterId": "mycluster", "name": "default", "state": "Active", "lastStateTransitionTime": 1000000000,
     "capacity": {"capacity": {"vcore": 16000}, "usedCapacity": {"vcore": 1000}, "utilization": {"vcore": 6}},
     "nodeSortingPolicy": {"type": "binpacking", "resourceWeights": {"memory": 0.5, "vcore": 2}},
     "preemptionEnabled": false, "quotaPreemptionEnabled": false, "totalNodes": 2, "totalContainers": 1,
     "applications": {"Rejected": 1, "Running": 1, "total": 2}},
    {"clusterId": "mycluster", "name": "spare", "state": "Active", "lastStateTransitionTime": 1000000000,
     "capacity": {}, "nodeSortingPolicy": {"type": "fair", "resourceWeights": {"memory": 1, "vcore": 1}},
     "preemptionEnabled": true, "quotaPreemptionEnabled": false, "applications": {"total": 0}}])"));
  EXPECT_EQ(get("/ws/v1/clusters").at_pointer("/1/partition"), "spare");
}

TEST_F(Routes, AnotherPartitionHasItsQueuesAndNothingInThem) {
  EXPECT_EQ(get("/ws/v1/partition/spare/queues").at_pointer("/children/0/queuename"), "root.idle");
  EXPECT_EQ(call("/ws/v1/partition/spare/nodes").body, "[]\n");
  EXPECT_EQ(refusal("/ws/v1/partition/spare/application/job"), "404 Application not found");
}

TEST_F(Routes, RulesEndWithRecovery) {
  EXPECT_EQ(get("P/placementrules"), parsed(R"([
    {"name": "provided", "parameters": {"create": "false"}, "filter": {"type": "deny", "userList": ["guest"]}},
    {"name": "tag", "parameters": {"create": "true", "tagName": "namespace"},
     "parentRule": {"name": "fixed", "parameters": {"create": "false", "qualified": "true", "queue": "root.etl"}}},
    {"name": "recovery", "parameters": {"queue": "root.@recovery@"}}])"));
}

TEST_F(Routes, AQueueOmitsEmptyFieldsButNotZerosInAMap) {
  EXPECT_EQ(get("P/queue/Root.ETL"), parsed(R"({
    "queuename": "root.etl", "status": "Active", "partition": "", "parent": "root", "childNames": ["root.etl.a/b"],
    "maxResource": {"vcore": 4000}, "allocatedResource": {"vcore": 1000}, "headroom": {"vcore": 0},
    "absUsedCapacity": {"vcore": 25}, "isLeaf": false, "isManaged": true, "currentPriority": -2147483648,
    "sortingPolicy": "fair", "prioritySorting": true, "preemptionEnabled": true, "isPreemptionFence": false,
    "preemptionDelay": "30s", "quotaPreemptionDelay": "0s", "isPriorityFence": false})"));
  EXPECT_EQ(get("P/queue/root?subtree=false").at_pointer("/children/0/children/0/sortingPolicy"), "fifo");
  EXPECT_EQ(get("P/queues").at("partition"), "default");
}

TEST_F(Routes, AnApplicationListsItsPodsAndWhyTheyWait) {
  const auto expected = parsed(R"({
    "applicationID": "job", "partition": "default", "queueName": "root.etl.a/b", "applicationState": "Running",
    "usedResource": {"vcore": 1000}, "maxUsedResource": {"vcore": 1000}, "pendingResource": {"vcore": 1000},
    "user": "ann", "groups": ["analysts"], "submissionTime": 10000000000, "startTime": 12000, "resourceHistory": {},
    "stateLog": [{"time": 11000000000, "applicationState": "Accepted"},
                 {"time": 12000000000, "applicationState": "Running"}],
    "requests": [{
      "allocationKey": "executor-uid", "applicationId": "job", "priority": "0", "resource": {"vcore": 1000},
      "requestTime": 10000000000, "schedulingAttempted": true,
      "allocationLog": [{"message": "Not enough queue quota", "lastOccurrence": 14000000000, "count": 2},
                        {"message": "0 left", "lastOccurrence": 14000000000, "count": 2}],
      "allocationTags": {"creationTime": "10", "kubernetes.io/label/role": "executor",
                         "kubernetes.io/meta/namespace": "data", "kubernetes.io/meta/podName": "executor"}}],
    "allocations": [{
      "allocationKey": "driver-uid", "applicationId": "job", "priority": "0", "resource": {"vcore": 1000},
      "requestTime": 10000000000, "allocationTime": 12000000000, "allocationDelay": 2000000000, "nodeId": "n1",
      "originator": true,
      "allocationTags": {"creationTime": "10", "kubernetes.io/label/role": "driver",
                         "kubernetes.io/meta/namespace": "data", "kubernetes.io/meta/podName": "driver"}}]})");
  EXPECT_EQ(get("P/application/job"), expected);
  EXPECT_EQ(get("P/queue/root.etl.a%252Fb/application/job"), expected);
  for (const char* path : {"P/applications/ACTIVE", "P/applications/active?status=RUNNING",
                           "P/applications/active?status=", "P/queue/root.etl.a%252Fb/applications",
                           "P/queue/root.etl.a%252Fb/applications/active?status=running"}) {
    EXPECT_EQ(get(path), boost::json::array(1, expected)) << path;
  }
}

TEST_F(Routes, ListsOfApplicationsMayBeEmpty) {
  for (const char* path :
       {"P/applications/completed?status=bogus", "P/applications/active?status=failing",
        "P/queue/root.etl/applications", "P/queue/root.etl.a%252Fb/applications/active?status=new"}) {
    EXPECT_EQ(call(path).body, "[]\n") << path;
  }
}

TEST_F(Routes, AnApplicationThatNeverRanHasNoStartTime) {
  EXPECT_EQ(get("P/applications/rejected"), parsed(R"([{
    "applicationID": "stray", "partition": "default", "queueName": "", "applicationState": "Rejected",
    "finishedTime": 13000000000, "rejectedMessage": "no rule", "maxRequestPriority": -2147483648,
    "resourceHistory": {}}])"));
}

TEST_F(Routes, ANodeKeepsOurPodsApartFromOthers) {
  auto node = get("P/node/n1").as_object();
  EXPECT_EQ(get("P/nodes").at(0), node);
  EXPECT_EQ(node.at("allocations"), get("P/application/job").at("allocations"));
  node.erase("allocations");
  EXPECT_EQ(node, parsed(R"({
    "nodeID": "n1", "hostName": "n1", "rackName": "/rack-default", "schedulable": true, "isReserved": false,
    "attributes": {"si.io/hostname": "n1", "si.io/rackname": "/rack-default", "si/node-partition": "[mycluster]default"},
    "capacity": {"vcore": 8000}, "allocated": {"vcore": 1000}, "occupied": {"vcore": 1000},
    "available": {"vcore": 6000}, "utilized": {"vcore": 12},
    "foreignAllocations": [{
      "allocationKey": "agent-uid", "priority": "0", "resource": {"vcore": 1000}, "allocationTime": 10000000000,
      "nodeId": "n1",
      "allocationTags": {"creationTime": "10", "foreign": "static", "kubernetes.io/label/role": "agent",
                         "kubernetes.io/meta/namespace": "data", "kubernetes.io/meta/podName": "agent"}}]})"));
  EXPECT_EQ(get("P/node/n2").at("schedulable"), false);
}

TEST_F(Routes, EachNodeFallsInOneBucket) {
  for (const auto& [millicores, bucket] : {std::pair{0, 0}, {800, 0}, {880, 1}, {7200, 8}, {8000, 9}, {20000, 9}}) {
    view_.nodes[0].allocated = {{"vcore", millicores}};
    const auto buckets = get("/ws/v1/scheduler/node-utilizations").at_pointer("/0/utilizations/0/utilization");
    EXPECT_EQ(buckets.as_array().size(), 10);
    EXPECT_EQ(buckets.at(bucket).at("nodeNames").at(0), "n1") << millicores;
    EXPECT_EQ(buckets.at(5), parsed(R"({"bucketName": "50-60%"})"));
  }
}

TEST_F(Routes, UsageFollowsTheQueueTreeInAnyPartition) {
  const auto ann = parsed(R"({"userName": "ann", "groups": {"job": "analysts"}, "queues":
    {"queuePath": "root", "resourceUsage": {"vcore": 1000}, "runningApplications": ["job"], "children": [
      {"queuePath": "root.etl", "resourceUsage": {"vcore": 1000}, "runningApplications": ["job"], "maxApplications": 3,
       "children": [{"queuePath": "root.etl.a/b", "resourceUsage": {"vcore": 1000}, "runningApplications": ["job"]}]}]}})");
  EXPECT_EQ(get("/ws/v1/partition/absent/usage/user/ann"), ann);
  EXPECT_EQ(get("P/usage/users"), boost::json::array(1, ann));
  EXPECT_EQ(get("P/usage/group/analysts").at("applications"), parsed(R"(["job"])"));
}

TEST_F(Routes, UsageIsFoundUnderAnyNameEncodedOnceOrTwice) {
  for (const char* name : {"ann+ci", "auth0|42", "100%"}) view_.queues[1].users.push_back({.name = name});
  for (const auto& [spelt, name] : {std::pair{"ann+ci", "ann+ci"},
                                    {"ann%2Bci", "ann+ci"},
                                    {"ann%252Bci", "ann+ci"},
                                    {"auth0%7C42", "auth0|42"},
                                    {"100%25", "100%"},
                                    {"100%2525", "100%"}}) {
    EXPECT_EQ(get(std::string("P/usage/user/") + spelt).at("userName"), name) << spelt;
  }
}

TEST_F(Routes, ALimitWithoutUsageStillHangsFromTheRoot) {
  view_.queues[1].groups.push_back({.name = "idle", .max_applications = 1});
  EXPECT_EQ(get("P/usage/groups").at(1), parsed(R"({"groupName": "idle", "queues":
    {"queuePath": "root", "children": [{"queuePath": "root.etl", "maxApplications": 1}]}})"));
}

TEST_F(Routes, RefusalsNameTheirCause) {
  for (const auto& [path, expected] : {std::pair{"/ws/v1/partition/Default/queues", "404 Partition not found"},
                                       {"P/queue/root.absent", "404 Queue not found"},
                                       {"P/queue/root..etl", "400 invalid queue name"},
                                       {"P/queue/root.a+b/applications", "400 invalid queue name"},
                                       {"P/queue/root.%25zz", "400 invalid URL escape"},
                                       {"P/queue/root.%FF%00", "400 invalid queue name"},
                                       {"P/queue/root.etl/application/job", "404 Application not found"},
                                       {"P/queue/root.etl/applications/completed", "400 A queue lists no"},
                                       {"P/application/stray", "404 Application not found"},
                                       {"P/applications/bogus", "400 Unknown application state"},
                                       {"P/applications/active?status=completed", "400 Unknown status"},
                                       {"P/node/n", "404 Node not found"},
                                       {"P/usage/user/1st", "404 User not found"},
                                       {"P/usage/user/a%252Fb", "404 User not found"},
                                       {"P/usage/group/a@b", "404 Group not found"},
                                       {"P/usage/group/ann", "404 Group not found"}}) {
    EXPECT_THAT(refusal(path), StartsWith(expected)) << path;
  }
}

TEST_F(Routes, AreUnavailableUntilThereIsAConfiguration) {
  view_ = {};
  EXPECT_THAT(refusal("/ws/v1/partitions"), StartsWith("503"));
}

TEST_F(Routes, AnswersErrorsAndPreflightsMayCrossOrigins) {
  for (const auto& response : {call("P/queues"), call("P/node/n"), send({"OPTIONS", "/ws/v1/validate-conf"})}) {
    EXPECT_THAT(response.headers, Contains(Pair("Access-Control-Allow-Origin", "*")));
  }
}

}  // namespace
}  // namespace alicorn::api
