#include <gmock/gmock.h>

#include <chrono>
#include <string>

#include "config/configuration.h"
#include "daemon/logging.h"
#include "model/view.h"

namespace alicorn {
namespace {

ApplicationRow summarised_application() {
  const auto at = [](int milliseconds) { return Instant(std::chrono::milliseconds(milliseconds)); };
  return {.id = "job",
          .queue = "root.etl",
          .user = {.name = "ann"},
          .state = ApplicationState::Completed,
          .resource_history = {.usage = {{"large", {{"pods", 2}, {"vcore", 2000}}}, {"small", {{"pods", 1}}}},
                               .placeholders = {{"UNKNOWN", {{"pods", 7}}}}},
          .submitted = at(1001),
          .started = at(2002),
          .finished = at(3003)};
}

std::string logged_summary(const ApplicationRow& application, const LogLevels& levels = {}) {
  start_logging();
  apply_log_levels(levels);
  testing::internal::CaptureStderr();
  log_summary(application, Configuration{});
  flush_log();
  return testing::internal::GetCapturedStderr();
}

TEST(SummaryLine, HasYuniKornsFields) {
  EXPECT_THAT(logged_summary(summarised_application()),
              testing::EndsWith(
                  " info    core.scheduler.application.usage: YK_APP_SUMMARY: {ApplicationID: job, SubmissionTime: "
                  "1001, StartTime: 2002, FinishTime: 3003, User: ann, Queue: root.etl, State: Completed, RmID: "
                  "mycluster, ResourceUsage: TrackedResource{large:pods=2,large:vcore=2000,small:pods=1}, "
                  "PreemptedResource: TrackedResource{}, PlaceholderResource: TrackedResource{UNKNOWN:pods=7}}\n"));
}

TEST(SummaryLine, IsOnlyForAnApplicationThatRan) {
  ApplicationRow application = summarised_application();
  application.started.reset();
  EXPECT_EQ(logged_summary(application), "");
}

TEST(SummaryLine, NamesForgeNeitherLinesNorFields) {
  ApplicationRow application = summarised_application();
  application.id = "a\nYK_APP_SUMMARY: {";
  application.user.name = "ann, Queue: root.other";
  EXPECT_THAT(logged_summary(application),
              testing::AllOf(testing::HasSubstr(R"({ApplicationID: a\nYK_APP_SUMMARY:\x20{, SubmissionTime: )"),
                             testing::HasSubstr(R"(User: ann, Queue:\x20root.other, Queue: root.etl, )")));
}

TEST(SummaryLine, ObeysItsSubsystemsLevel) {
  EXPECT_EQ(logged_summary(summarised_application(), {.by_subsystem = {{"core.scheduler", LogLevel::Warn}}}), "");
  EXPECT_NE(logged_summary(summarised_application(),
                           {.overall = LogLevel::Error, .by_subsystem = {{"core", LogLevel::Info}}}),
            "");
}

}  // namespace
}  // namespace alicorn
