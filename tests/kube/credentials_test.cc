#include "kube/credentials.h"

#include <absl/time/clock.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <stop_token>
#include <string>

#include "kube/folder.h"
#include "kube/subprocess.h"

namespace alicorn::kube {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* kApiVersion = "client.authentication.k8s.io/v1";

std::string error_of(const Identity& identity) {
  const auto credentials = fetch_credentials(identity, {});
  return credentials ? "accepted" : credentials.error();
}

Identity running(std::string command, std::vector<std::string> args) {
  return {.exec = ExecPlugin{.api_version = kApiVersion, .command = std::move(command), .args = std::move(args)}};
}

Identity answering(std::string_view status) {
  return running(
      "echo", {fmt::format(R"({{"apiVersion":"{}","kind":"ExecCredential","status":{{{}}}}})", kApiVersion, status)});
}

TEST(Credentials, ATokenFileIsReadAsPeopleSaveItAndAgainWithinAMinute) {
  const Folder folder;
  for (const char* saved : {"abc", "abc\n", " abc\r\n\r\n",
                            "\xEF\xBB\xBF"
                            "abc\n"}) {
    const auto credentials = fetch_credentials({.token = {.text = "old", .file = folder.write("token", saved)}}, {});
    ASSERT_TRUE(credentials) << credentials.error();
    EXPECT_THAT(credentials->headers, ElementsAre(Pair("Authorization", "Bearer abc")));
    EXPECT_EQ(credentials->good_for, 1min);
  }
}

TEST(Credentials, AnUnusableTokenIsAnErrorThatDoesNotQuoteIt) {
  const Folder folder;
  EXPECT_THAT(error_of({.token = {.file = folder.path() / "absent"}}), HasSubstr("absent: No such file"));
  EXPECT_THAT(error_of({.token = {.file = folder.write("token", "\n")}}), HasSubstr("token is empty"));
  EXPECT_THAT(error_of({.token = {.text = "secret\r\nX-Other: header"}}),
              testing::AllOf(HasSubstr("line break"), testing::Not(HasSubstr("secret"))));
}

TEST(ExecPlugin, ATokenLastsUntilItExpires) {
  const std::string soon = absl::FormatTime(absl::RFC3339_sec, absl::Now() + absl::Hours(1), absl::UTCTimeZone());
  const auto expiring = fetch_credentials(answering(R"("token":"t","expirationTimestamp":")" + soon + '"'), {});
  ASSERT_TRUE(expiring) << expiring.error();
  EXPECT_THAT(expiring->headers, ElementsAre(Pair("Authorization", "Bearer t")));
  EXPECT_THAT(expiring->good_for, testing::Optional(testing::AllOf(testing::Gt(50min), testing::Le(1h))));
  EXPECT_EQ(fetch_credentials(answering(R"("token":"t")"), {})->good_for, std::nullopt);
}

TEST(ExecPlugin, ItsFaultsAreNamed) {
  Identity absent = running("alicorn-test-no-such-program", {});
  absent.exec->install_hint = "Get it from your administrator.";
  EXPECT_THAT(error_of(absent), HasSubstr("cannot be started: No such file or directory. Get it from your"));
  EXPECT_THAT(error_of(running("sh", {"-c", "echo log in first >&2; exit 3"})), HasSubstr("with 3 (log in first)"));
  EXPECT_THAT(error_of(running("echo", {"secret"})),
              testing::AllOf(HasSubstr("did not print an ExecCredential"), testing::Not(HasSubstr("secret"))));
  EXPECT_THAT(error_of(running("echo", {R"({"kind":"ExecCredential","apiVersion":"v0"})"})), HasSubstr("\"v0\""));
  Identity demanding = answering(R"("token":"t")");
  demanding.exec->interactive_mode = InteractiveMode::Always;
  EXPECT_THAT(error_of(demanding), HasSubstr("demands a terminal, and has none. Set interactiveMode: Never."));
  EXPECT_THAT(error_of(answering("")), HasSubstr("neither a token nor a certificate"));
  EXPECT_THAT(error_of(answering(R"("clientKeyData":"k")")), HasSubstr("only one of"));
  EXPECT_THAT(error_of(answering(R"("token":"t","expirationTimestamp":"noon")")), HasSubstr("not RFC 3339"));
}

TEST(Subprocess, ArgumentsAndEnvironmentArriveUntouched) {
  EXPECT_EQ(run_subprocess({.program = "echo", .args = {"$HOME; `id` *"}, .timeout = 1min}, {}).value(),
            "$HOME; `id` *\n");
  EXPECT_EQ(
      run_subprocess({.program = "printenv", .args = {"PATH"}, .env = {{"PATH", "a b"}}, .timeout = 1min}, {}).value(),
      "a b\n");
}

TEST(Subprocess, OneThatDoesNotEndIsKilled) {
  EXPECT_EQ(run_subprocess({.program = "sleep", .args = {"600"}, .timeout = 20ms}, {}).error().cause,
            "did not finish within 20ms");
  EXPECT_EQ(run_subprocess({.program = "yes", .timeout = 10min}, {}).error().cause, "printed more than 1 MiB");
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(run_subprocess({.program = "sleep", .args = {"600"}, .timeout = 10min}, stop.get_token()).error().cause,
            "was interrupted");
}

}  // namespace
}  // namespace alicorn::kube
