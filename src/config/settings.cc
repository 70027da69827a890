#include "config/settings.h"

namespace alicorn {

LogLevel LogLevels::of(std::string_view subsystem) const {
  while (true) {
    if (const LogLevel* level = by_subsystem.find(subsystem)) return *level;
    const auto dot = subsystem.rfind('.');
    if (dot == std::string_view::npos) return overall;
    subsystem = subsystem.substr(0, dot);
  }
}

}  // namespace alicorn
