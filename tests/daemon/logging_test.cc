#include "daemon/logging.h"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

namespace alicorn {
namespace {

TEST(Logging, ForeignTextCannotStartALineOrDriveATerminal) {
  start_logging();
  apply_log_levels({});
  testing::internal::CaptureStderr();
  spdlog::info("pod {}", "a\r\nforged\x1b[2J\u009b\u2028é");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::EndsWith("Z info    alicorn: pod a\\r\\nforged\\x1b[2J\\u009b\\u2028é\n"));
}

TEST(Logging, LevelsReachPresentAndFutureSubsystems) {
  start_logging();
  const auto present = logger_for("core.present");
  apply_log_levels({.overall = LogLevel::Error, .by_subsystem = {{"core", LogLevel::Debug}}});
  EXPECT_EQ(present->level(), spdlog::level::debug);
  EXPECT_EQ(logger_for("core.future")->level(), spdlog::level::debug);
  EXPECT_EQ(logger_for("other")->level(), spdlog::level::err);
  EXPECT_EQ(spdlog::default_logger()->level(), spdlog::level::err);
  apply_log_levels({});
  EXPECT_EQ(present->level(), spdlog::level::info);
}

}  // namespace
}  // namespace alicorn
