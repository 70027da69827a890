#include "daemon/logging.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <mutex>
#include <utility>

#include "base/check.h"
#include "base/escape_controls.h"
#include "config/configuration.h"
#include "daemon/log_writer.h"
#include "model/view.h"

namespace alicorn {
namespace {

class EscapedMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/, spdlog::memory_buf_t& out) override {
    const std::string text = escape_controls({message.payload.data(), message.payload.size()});
    out.append(text.data(), text.data() + text.size());
  }
  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<EscapedMessage>(); }
};

LogWriter& standard_error() {
  // This is enough for the summary lines of some 40,000 applications that end in one step.
  constexpr std::size_t kBufferBytes = 16U << 20U;
  static LogWriter& writer = *LogWriter::start(STDERR_FILENO, kBufferBytes);
  return writer;
}

class StandardErrorSink final : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t lines;
    if (unreported_ != 0) {
      const std::string report = fmt::format("{} lines were dropped here, since the log was not read.", unreported_);
      formatter_->format({message.time, {}, "alicorn", spdlog::level::warn, report}, lines);
    }
    formatter_->format(message, lines);
    unreported_ = standard_error().write({lines.data(), lines.size()}) ? 0 : unreported_ + 1;
  }
  void flush_() override {}

  std::uint64_t unreported_ = 0;
};

struct LevelsInForce {
  std::mutex mutex;
  LogLevels levels;
};

LevelsInForce& levels_in_force() {
  static LevelsInForce instance;
  return instance;
}

spdlog::level::level_enum spdlog_level(LogLevel level) {
  switch (level) {
    case LogLevel::Debug: return spdlog::level::debug;
    case LogLevel::Info: return spdlog::level::info;
    case LogLevel::Warn: return spdlog::level::warn;
    case LogLevel::Error: return spdlog::level::err;
    case LogLevel::DPanic:
    case LogLevel::Panic:
    case LogLevel::Fatal: break;
  }
  return spdlog::level::critical;
}

// Readers find the fields by "Name: ", which a tenant's text must not be able to spell.
std::string summary_text(const std::string& text) { return absl::StrReplaceAll(text, {{": ", ":\\x20"}}); }

std::int64_t summary_time(Instant time) {
  return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

std::string summary_usage(const ResourceSeconds& by_instance_type) {
  std::string entries;
  for (const auto& [instance_type, amounts] : by_instance_type) {
    for (const auto& [resource, amount] : amounts) {
      entries += fmt::format("{}{}:{}={}", entries.empty() ? "" : ",", instance_type, resource, amount);
    }
  }
  return "TrackedResource{" + entries + "}";
}

}  // namespace

void start_logging() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapedMessage>('*').set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %-7l %n: %*");
  auto sink = std::make_shared<StandardErrorSink>();
  sink->set_formatter(std::move(formatter));
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("alicorn", std::move(sink)));
  report_broken_invariants_to(end_log_with);
}

void flush_log() { standard_error().flush(std::chrono::seconds(1)); }

void end_log_with(std::string_view line) {
  standard_error().write(line);
  flush_log();
}

std::uint64_t dropped_log_lines() { return standard_error().dropped(); }

void apply_log_levels(const LogLevels& levels) {
  LevelsInForce& in_force = levels_in_force();
  const std::scoped_lock lock(in_force.mutex);
  in_force.levels = levels;
  spdlog::apply_all([&](const std::shared_ptr<spdlog::logger>& logger) {
    logger->set_level(spdlog_level(levels.of(logger->name())));
  });
}

std::shared_ptr<spdlog::logger> logger_for(const std::string& subsystem) {
  LevelsInForce& in_force = levels_in_force();
  const std::scoped_lock lock(in_force.mutex);
  std::shared_ptr<spdlog::logger> logger = spdlog::get(subsystem);
  if (logger) return logger;
  logger = spdlog::default_logger()->clone(subsystem);
  logger->set_level(spdlog_level(in_force.levels.of(subsystem)));
  spdlog::register_logger(logger);
  return logger;
}

void log_summary(const ApplicationRow& application, const Configuration& configuration) {
  if (!application.started || !application.finished) return;
  const ResourceHistory& history = application.resource_history;
  logger_for("core.scheduler.application.usage")
      ->info(
          "YK_APP_SUMMARY: {{ApplicationID: {}, SubmissionTime: {}, StartTime: {}, FinishTime: {}, User: {}, "
          "Queue: {}, State: {}, RmID: {}, ResourceUsage: {}, PreemptedResource: {}, PlaceholderResource: {}}}",
          summary_text(application.id), summary_time(application.submitted), summary_time(*application.started),
          summary_time(*application.finished), summary_text(application.user.name), application.queue,
          name_of(application.state), configuration.settings.cluster_id, summary_usage(history.usage),
          summary_usage(history.preempted), summary_usage(history.placeholders));
}

}  // namespace alicorn
