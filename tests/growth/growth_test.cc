// Grows each list, map and text of pod.json in turn, and counts what the engine then allocates and keeps.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <simdjson.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "base/limits.h"
#include "codec/decode.h"
#include "engine/engine.h"
#include "growth/allocations.h"
#include "harness/test_cluster.h"

namespace alicorn::test {
namespace {

namespace json = boost::json;

struct Part {
  std::vector<std::string> path;  // Keys, and indexes in lists.

  json::value& in(json::value& pod) const {
    json::value* part = &pod;
    for (const std::string& step : path) part = part->is_array() ? &part->at(std::stoul(step)) : &part->at(step);
    return *part;
  }
  std::string title() const { return fmt::to_string(fmt::join(path, "/")); }
};

// Kubernetes takes only a few words for these.
bool is_enumeration(std::string_view key) {
  static const std::set<std::string_view> keys = {"operator", "kind",   "restartPolicy",
                                                  "type",     "status", "schedulerName"};
  return keys.contains(key);
}

bool is_map(std::string_view key) {
  static const std::set<std::string_view> keys = {"labels",   "annotations", "nodeSelector", "matchLabels",
                                                  "requests", "overhead",    "minResource",  "allocatedResources"};
  return keys.contains(key);
}

// The API server allows these a few hundred bytes at most.
bool is_short_by_validation(const Part& part) {
  return part.path[0] == "metadata" && (part.path.size() == 2 || part.path[1] == "labels");
}

void find_parts(const json::value& value, const Part& part, std::vector<Part>& found) {
  const auto below = [&](const json::value& child, std::string step) {
    Part inner = part;
    inner.path.push_back(std::move(step));
    const std::string& key = inner.path.back();
    const bool is_free_text = child.is_string() && !is_enumeration(key) && !is_short_by_validation(inner);
    if (child.is_array() || is_map(key) || is_free_text) found.push_back(inner);
    find_parts(child, inner, found);
  };
  if (const json::object* object = value.if_object()) {
    for (const auto& field : *object) below(field.value(), field.key());
  } else if (const json::array* array = value.if_array()) {
    for (std::size_t i = 0; i < array->size(); ++i) below(array->at(i), std::to_string(i));
  }
}

// So that no two items of a list are equal, and none can be shared or merged.
void make_distinct(json::value& value, std::string_view key, std::size_t number) {
  if (json::object* object = value.if_object()) {
    for (auto& field : *object) make_distinct(field.value(), field.key(), number);
  } else if (json::array* array = value.if_array()) {
    for (json::value& item : *array) make_distinct(item, key, number);
  } else if (key == "hostPort") {
    value = value.as_int64() + static_cast<std::int64_t>(number);
  } else if (value.is_string() && !is_enumeration(key) && key != "cpu") {
    value.as_string() += std::to_string(number);
  }
}

void grow(json::value& part, const std::string& key, std::size_t size) {
  constexpr std::size_t kBytesForEach = 100;
  constexpr std::size_t kValuesForEach = 5;
  if (json::string* text = part.if_string()) {
    text->append(size * kBytesForEach, 'x');
  } else if (json::object* map = part.if_object()) {
    for (std::size_t n = 1; n < size; ++n) (*map)[fmt::format("example.test/key-{:05}-{:x<40}", n, "")] = "1";
  } else {
    json::array& list = part.as_array();
    const json::array first = list;
    for (std::size_t n = 1; n < size * (key == "values" ? kValuesForEach : 1); ++n) {
      make_distinct(list.emplace_back(first[n % first.size()]), key, n);
    }
  }
}

struct Role {
  const char* name;
  const char* scheduler;
  const char* node;
  bool in_gang = false;
};

std::string text_of(json::value pod, const Role& role) {
  json::object& annotations = pod.at("metadata").at("annotations").as_object();
  if (!role.in_gang) annotations.erase("yunikorn.apache.org/task-groups");
  for (auto& annotation : annotations) {
    if (!annotation.value().is_string()) annotation.value() = json::serialize(annotation.value());
  }
  pod.at("spec").as_object()["schedulerName"] = role.scheduler;
  pod.at("spec").as_object()["nodeName"] = role.node;
  return json::serialize(pod);
}

struct Cost {
  std::size_t work = 0;    // The bytes that the engine allocates to take the pod in and decide, freed or not.
  std::size_t memory = 0;  // Those that stay, with the decoded pod's.
};

Cost cost_of(const std::string& pod) {
  TestCluster cluster;
  cluster.configure("");
  for (const char* name : {"hostile", "neighbour"}) cluster.put(NamespaceSpec{.name = name});
  for (int n = 0; n < 20; ++n) {
    const std::string name = fmt::format("n{}", n);
    cluster.put(NodeSpec{
        .name = name, .labels = {{"host", name}, {"zone", "a"}}, .capacity = {{"pods", 110}, {"vcore", 8000}}});
  }
  cluster.put_storage(VolumeSpec{.key = "v"});
  cluster.put_storage(ClaimSpec{.key = "hostile/data", .volume = "v", .bound = true});
  cluster.relist();
  Engine engine;
  engine.step(std::vector(cluster.unheard.begin(), cluster.unheard.end()));
  engine.take_report();
  simdjson::dom::parser parser;
  const simdjson::dom::element parsed = parser.parse(pod).value();
  codec::decode_pod(parsed, {});  // The parser of annotations keeps its buffers.
  const auto neighbours = std::make_shared<const PodSpec>(PodSpec{.uid = "u-plain",
                                                                  .namespace_name = "neighbour",
                                                                  .name = "plain",
                                                                  .membership = Membership{.application_id = "plain"},
                                                                  .requests = {{"pods", 1}}});

  const std::size_t in_use_before = bytes_in_use();
  Cost cost;
  {
    const std::vector<Fact> facts = {TimeIs{cluster.now}, codec::decode_pod(parsed, {}), PodSeen{neighbours}};
    const std::size_t allocated_before = bytes_ever_allocated();
    engine.step(facts);
    engine.view(ViewScope::Full);
    cost.work = bytes_ever_allocated() - allocated_before;
    engine.take_report();
  }
  cost.memory = bytes_in_use() - in_use_before;
  EXPECT_EQ(engine.explain_pod("neighbour", "plain").value().cause, Cause::Bind);
  return cost;
}

// Only the engine knows which names nodes have, so a bound pod's are kept as long as it runs.
bool keeps_every_name(const Part& part, const Role& role) {
  const std::string& key = part.path.back();
  return *role.node != '\0' && (key == "requests" || key == "overhead" || key == "allocatedResources");
}

class Growth : public testing::TestWithParam<Role> {};

TEST_P(Growth, NoPartOfAPodCostsMuchAndPastItsLimitNoneCostsMore) {
  constexpr std::size_t kSlack = 16 * limits::kKibibyte;
  const Role& role = GetParam();
  std::ostringstream file;
  file << std::ifstream(ALICORN_SOURCE_DIR "/tests/growth/pod.json").rdbuf();
  const json::value sample = json::parse(file.str());
  std::vector<Part> parts;
  find_parts(sample, {}, parts);
  ASSERT_GT(parts.size(), 80U);

  for (const Part& part : parts) {
    if (part.title().contains("task-group") != role.in_gang) continue;
    SCOPED_TRACE(part.title());
    std::vector<Cost> costs;
    std::size_t bytes = 0;
    // Just under each of the limits, and twice past all.
    for (const std::size_t size : {8, 60, 250, 1000, 3300, 6600}) {
      json::value pod = sample;
      grow(part.in(pod), part.path.back(), size);
      const std::string text = text_of(std::move(pod), role);
      bytes = text.size();
      costs.push_back(cost_of(text));
      EXPECT_LT(costs.back().work, 8 * limits::kMebibyte) << size;
      EXPECT_LT(costs.back().memory, 4 * limits::kMebibyte) << size;
    }
    const Cost& large = costs[costs.size() - 2];
    EXPECT_LT(costs.back().work, large.work + kSlack);
    EXPECT_LT(costs.back().memory, large.memory + (keeps_every_name(part, role) ? bytes : kSlack));
  }
}

INSTANTIATE_TEST_SUITE_P(Pod, Growth,
                         testing::Values(Role{"waiting", "yunikorn", ""}, Role{"gang", "yunikorn", "", true},
                                         Role{"bound", "yunikorn", "n0"}, Role{"foreign", "other", "n0"}),
                         [](const auto& role) { return role.param.name; });

}  // namespace
}  // namespace alicorn::test
