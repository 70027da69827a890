#include "soak/sandbox.h"

#include <absl/strings/str_split.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "base/check.h"

namespace alicorn::test {
namespace {

// Of the processor's time, so that a busy machine fails nothing. The largest run takes a small part of it, sanitized.
constexpr time_t kMostSecondsAPage = 300;
constexpr int kThrew = 86;

}  // namespace

struct Sandbox::Page {
  std::size_t size = 0;
  std::array<char, std::size_t{64} << 20> text;  // Memory is only taken as it is written.
};

Sandbox::Sandbox() {
  void* shared = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  check(shared != MAP_FAILED, "memory can be shared");
  page_ = new (shared) Page;
}

Sandbox::~Sandbox() { munmap(page_, sizeof(Page)); }

std::optional<std::string> Sandbox::run(const std::function<void()>& work, Errors errors) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) run_as_child(work, errors);
  int status = 0;
  check(child > 0 && waitpid(child, &status, 0) == child, "a child process can be run");

  if (WIFSIGNALED(status)) {
    return WTERMSIG(status) == SIGPROF ? "the engine hangs"
                                       : "the engine dies of signal " + std::to_string(WTERMSIG(status));
  }
  if (WEXITSTATUS(status) == 0) return std::nullopt;
  if (WEXITSTATUS(status) != kThrew) return "a sanitizer stops the engine";
  std::string what = lines().back();
  strike_last_line();
  return what;
}

void Sandbox::run_as_child(const std::function<void()>& work, Errors errors) {
  if (errors == Errors::Hidden) close(STDERR_FILENO);
  int status = 0;
  try {
    start_page();
    work();
  } catch (const std::exception& error) {
    const std::string_view what = error.what();
    write(what.substr(0, what.find('\n')));
    status = kThrew;
  }
  std::fflush(stdout);
  std::_Exit(status);
}

void Sandbox::start_page() {
  page_->size = 0;
  const itimerval limit = {.it_value = {.tv_sec = kMostSecondsAPage}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

void Sandbox::write(std::string_view line) {
  check(page_->size + line.size() < page_->text.size(), "the page has room");
  page_->size += line.copy(&page_->text[page_->size], line.size());
  page_->text[page_->size++] = '\n';
}

void Sandbox::strike_last_line() {
  page_->size = std::string_view(page_->text.data(), page_->size - 1).rfind('\n') + 1;
}

std::vector<std::string> Sandbox::lines() const {
  return absl::StrSplit(absl::string_view(page_->text.data(), page_->size), '\n', absl::SkipEmpty());
}

}  // namespace alicorn::test
