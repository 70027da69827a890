#include "daemon/logging.h"

#include <absl/strings/escaping.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstddef>
#include <ctime>
#include <mutex>
#include <utility>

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

// The length in bytes of the control character or line separator that UTF-8 text starts with, or 0.
std::size_t control_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x20 || first == 0x7f) return 1;
  if (first == 0xc2 && text.size() > 1 && static_cast<unsigned char>(text[1]) < 0xa0) return 2;
  return text.starts_with("\u2028") || text.starts_with("\u2029") ? 3 : 0;
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = control_length(text);
    if (length == 0) {
      escaped += text.front();
    } else {
      escaped += absl::CHexEscape(std::string(text.substr(0, length)));
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return escaped;
}

void start_logging() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapedMessage>('*').set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %-7l %n: %*");
  auto sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
  sink->set_formatter(std::move(formatter));
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("alicorn", std::move(sink)));
}

void apply_log_levels(const LogLevels& levels) {
  LevelsInForce& in_force = levels_in_force();
  const std::lock_guard lock(in_force.mutex);
  in_force.levels = levels;
  spdlog::apply_all([&](const std::shared_ptr<spdlog::logger>& logger) {
    logger->set_level(spdlog_level(levels.of(logger->name())));
  });
}

std::shared_ptr<spdlog::logger> logger_for(const std::string& subsystem) {
  LevelsInForce& in_force = levels_in_force();
  const std::lock_guard lock(in_force.mutex);
  std::shared_ptr<spdlog::logger> logger = spdlog::get(subsystem);
  if (logger) return logger;
  logger = spdlog::default_logger()->clone(subsystem);
  logger->set_level(spdlog_level(in_force.levels.of(subsystem)));
  spdlog::register_logger(logger);
  return logger;
}

}  // namespace alicorn
