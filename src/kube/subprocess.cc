#include "kube/subprocess.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <string_view>
#include <system_error>
#include <thread>

namespace alicorn::kube {
namespace {

constexpr std::size_t kLargestOutput = 1U << 20U;
constexpr std::size_t kLongestErrorOutput = 1000;
constexpr std::chrono::milliseconds kExitPollInterval(5);

// A file in memory. Unlike a pipe it never blocks the child, and a grandchild that keeps it open delays nobody.
class CapturedOutput {
 public:
  CapturedOutput() : file_(memfd_create("output", MFD_CLOEXEC)) {}
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;
  ~CapturedOutput() { close(file_); }

  int file() const { return file_; }
  std::size_t size() const { return std::max<off_t>(0, lseek(file_, 0, SEEK_END)); }

  std::string last(std::size_t bytes) const {
    const std::size_t end = size();
    std::string text(std::min(bytes, end), '\0');
    text.resize(std::max<ssize_t>(0, pread(file_, text.data(), text.size(), static_cast<off_t>(end - text.size()))));
    return text;
  }

 private:
  int file_;
};

std::vector<std::string> environment_with(const NameValues& extra) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : extra) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&prefix](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

std::vector<char*> as_c_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::expected<pid_t, int> spawn(const Subprocess& subprocess, int output, int errors) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  };
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  if (!subprocess.in_foreground) posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  if (!subprocess.shares_input) posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  const int own_group = subprocess.in_foreground ? 0 : POSIX_SPAWN_SETPGROUP;
  posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | own_group));

  std::vector<std::string> words = subprocess.args;
  words.insert(words.begin(), subprocess.program);
  std::vector<std::string> environment = environment_with(subprocess.env);
  pid_t child = 0;
  const int error = posix_spawnp(&child, subprocess.program.c_str(), &files, &attributes, as_c_array(words).data(),
                                 as_c_array(environment).data());
  if (error != 0) return std::unexpected(error);
  return child;
}

}  // namespace

std::expected<std::string, SubprocessError> run_subprocess(const Subprocess& subprocess, const std::stop_token& stop) {
  const CapturedOutput output;
  const CapturedOutput errors;
  const auto child = spawn(subprocess, output.file(), errors.file());
  if (!child) {
    return std::unexpected(SubprocessError{
        .cause = "cannot be started: " + std::generic_category().message(child.error()), .started = false});
  }
  const auto failure = [&errors](std::string_view cause) {
    const std::string error_output(absl::StripAsciiWhitespace(errors.last(kLongestErrorOutput)));
    return std::unexpected(SubprocessError{
        .cause = error_output.empty() ? std::string(cause) : fmt::format("{} ({})", cause, error_output)});
  };
  const auto kill_because = [&](std::string_view cause) {
    kill(subprocess.in_foreground ? *child : -*child, SIGKILL);
    waitpid(*child, nullptr, 0);
    return failure(cause);
  };

  const auto start = std::chrono::steady_clock::now();
  int ending = 0;
  while (waitpid(*child, &ending, WNOHANG) == 0) {
    if (stop.stop_requested()) return kill_because("was interrupted");
    if (output.size() + errors.size() > kLargestOutput) return kill_because("printed more than 1 MiB");
    if (std::chrono::steady_clock::now() - start > subprocess.timeout) {
      return kill_because("did not finish within " + format_duration(subprocess.timeout));
    }
    std::this_thread::sleep_for(kExitPollInterval);
  }
  if (WIFSIGNALED(ending)) return failure(fmt::format("was ended by signal {}", WTERMSIG(ending)));
  if (WEXITSTATUS(ending) != 0) return failure(fmt::format("exited with {}", WEXITSTATUS(ending)));
  if (output.size() > kLargestOutput) return failure("printed more than 1 MiB");
  return output.last(kLargestOutput);
}

}  // namespace alicorn::kube
