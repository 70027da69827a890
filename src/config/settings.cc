#include "config/settings.h"

#include <algorithm>

namespace alicorn {

LogLevel LogLevels::of(std::string_view subsystem) const {
  while (true) {
    if (const LogLevel* level = find_value(by_subsystem, subsystem)) return *level;
    const auto dot = subsystem.rfind('.');
    if (dot == std::string_view::npos) return overall;
    subsystem = subsystem.substr(0, dot);
  }
}

bool SchedulerNames::contains(std::string_view name) const { return std::ranges::find(all, name) != all.end(); }

bool Settings::trusts_daemon_sets_in(std::string_view namespace_name) const {
  if (!daemon_set_namespaces) return namespace_name == "kube-system" || namespace_name == own_namespace;
  return std::ranges::find(*daemon_set_namespaces, namespace_name) != daemon_set_namespaces->end();
}

}  // namespace alicorn
