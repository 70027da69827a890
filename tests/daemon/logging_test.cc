#include "daemon/logging.h"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <string>

#include "base/check.h"
#include "daemon/log_writer.h"

namespace alicorn {
namespace {

TEST(Logging, ForeignTextCannotStartALineOrDriveATerminal) {
  start_logging();
  apply_log_levels({});
  testing::internal::CaptureStderr();
  spdlog::info("pod {}", "a\r\nforged\x1b[2J\u009b\u2028é");
  flush_log();
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::EndsWith("Z info    alicorn: pod a\\r\\nforged\\x1b[2J\\u009b\\u2028é\n"));
}

TEST(LogWriter, DropsWholeLinesWhileNobodyReadsAndLosesNoOther) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const auto writer = LogWriter::start(ends[1], 10'000);
  std::string accepted;
  std::uint64_t refused = 0;
  for (int n = 0; n < 20'000; ++n) {  // Far more than the pipe and the buffer hold.
    const std::string line = std::to_string(n) + std::string(90, '.') + '\n';
    writer->write(line) ? void(accepted += line) : void(++refused);
  }
  EXPECT_GT(refused, 0U);
  EXPECT_EQ(writer->dropped(), refused);

  std::string text(accepted.size(), '\0');
  for (std::size_t at = 0; at < text.size();) at += read(ends[0], &text[at], text.size() - at);
  EXPECT_EQ(text, accepted);
  writer->flush(std::chrono::minutes(1));
  EXPECT_TRUE(writer->write(std::string(9'999, '.') + '\n'));
}

TEST(LoggingDeathTest, ABrokenInvariantAbortsAfterTheLinesBeforeItOrWithoutThemIfTheLogIsNotRead) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A mere fork would lack the writer's thread.
  const auto log_and_break = [](const std::string& line) {
    start_logging();
    spdlog::error(line);
    check(false, "all is well");
  };
  EXPECT_DEATH(log_and_break("the cause"), "the cause\n.*broken invariant: all is well");

  const auto break_unread = [&] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) == 0 && dup2(ends[1], STDERR_FILENO) != -1) log_and_break(std::string(1'000'000, '.'));
  };
  EXPECT_EXIT(break_unread(), testing::KilledBySignal(SIGABRT), "");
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
