#include "cli/client/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace alicorn::cli {
namespace {

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Terminal::Terminal() { std::signal(SIGPIPE, SIG_IGN); }

Style Terminal::style() {
  const bool wanted = environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb";
  return {.colour = wanted && isatty(STDOUT_FILENO) == 1, .now = std::chrono::system_clock::now()};
}

void Terminal::write(std::string_view text) {
  if (!is_open()) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) error_ = errno;
}

OrError<void> Terminal::outcome() const {
  if (error_ == 0 || error_ == EPIPE) return {};
  return std::unexpected(fmt::format("Cannot write the output: {}. Send it elsewhere.", std::strerror(error_)));
}

}  // namespace alicorn::cli
