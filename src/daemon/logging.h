#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "config/settings.h"

namespace spdlog {
class logger;
}

namespace alicorn {

struct ApplicationRow;
struct Configuration;

// Sends spdlog's default logger, and every one made from it, to standard error, one line a message, with control
// characters escaped. The command line calls it before any command runs. No thread ever waits for the log's reader.
void start_logging();
// Gives the lines that are still buffered a second to be written.
void flush_log();
// Adds an unformatted line and flushes the log. Use it when the process must end even if nobody reads its log.
void end_log_with(std::string_view line);
// How many lines did not fit the buffer, or could not be written.
std::uint64_t dropped_log_lines();

// Applies to present and future loggers, by their names. The default logger has the overall level.
void apply_log_levels(const LogLevels& levels);

// The logger of a dotted subsystem, such as "shim.client". Thread-safe, but it takes a lock, so keep the result.
std::shared_ptr<spdlog::logger> logger_for(const std::string& subsystem);

// Logs YuniKorn's line for chargeback, if the finished application has ever run.
void log_summary(const ApplicationRow& application, const Configuration& configuration);

}  // namespace alicorn
