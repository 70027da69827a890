#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "api/event_log.h"
#include "api/history.h"
#include "api/outage.h"
#include "api/role.h"
#include "api/view_source.h"
#include "model/change_plan.h"

namespace alicorn::api::browse {

struct Replica {
  std::string name;
  Role role = Role::Leader;
  std::string refused_configuration;  // Why the ConfigMaps are not in force. Empty if they are.
  std::optional<Outage> outage;
  std::shared_ptr<const std::string> refused_text;  // The refused ConfigMaps as a file to correct. May be null.
};

// The data sources of the web UI's routes. They are called on several threads at once.
struct Sources {
  ViewSource view;  // The view may be slightly stale.
  std::function<Replica()> replica;
  // Returns nullopt while another plan is being made.
  std::function<std::optional<ChangePlan>(const std::shared_ptr<const Configuration>&)> plan;
  const EventLog* events = nullptr;
  const History* history = nullptr;
};

}  // namespace alicorn::api::browse
