#include "cli/client/workloads.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "cli/reports/events.h"
#include "json/document.h"

namespace alicorn::cli {
namespace {

std::string workload_in(const std::string& argument) {
  const auto object = parse_object_name(argument);
  if (!object || object->is != ObjectName::Is::Workload) return "none";
  return fmt::format("{} {} {}", object->kind, object->group, object->name);
}

TEST(ObjectNames, AreSpeltAsForKubectl) {
  for (const char* argument : {"job/a.b", "jobs/a.b", "job.batch/a.b", "Jobs.v1.batch/a.b"})
    EXPECT_EQ(workload_in(argument), "Job batch a.b") << argument;
  EXPECT_EQ(workload_in("sts/db"), "StatefulSet apps db");
  EXPECT_EQ(workload_in("job.batch.volcano.sh/a"), "job batch.volcano.sh a");
  EXPECT_EQ(parse_object_name("po/a")->is, ObjectName::Is::Pod);
  EXPECT_EQ(parse_object_name("job")->is, ObjectName::Is::Bare);
  EXPECT_EQ(parse_object_name("app/team/a")->name, "team/a");
}

TEST(ObjectNames, AreRefusedWithoutAKnownKindOrAName) {
  for (const char* argument : {"", "/a", "job/", "ml/a", "job/ml/a", ".batch/a"})
    EXPECT_FALSE(parse_object_name(argument)) << argument;
}

TEST(ObjectNames, AreThoseOfEventLines) {
  const JsonDocument event(R"({"at": "1970-01-01T00:01:00.5Z", "level": "normal", "kind": "application", "name": "a",
                               "text": "pod ml/a-0\nplaced", "resources": {"vcore": 12250, "pods": 1}})");
  EXPECT_EQ(event_line(event.root(), {}),
            fmt::format("1970-01-01T00:01:00Z   {:<32}   pod ml/a-0\\nplaced (12.25 cores)\n", "app/a"));
}

}  // namespace
}  // namespace alicorn::cli
