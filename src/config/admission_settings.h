#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "config/access.h"
#include "config/settings.h"

namespace alicorn {

// Regular expressions, each of which is searched for anywhere in a name.
struct Expressions {
  std::vector<NameMatcher> each;

  bool match(std::string_view name) const {
    return std::ranges::any_of(each, [name](const NameMatcher& one) { return one.matches(name); });
  }
};

struct NamespaceFilter {
  Expressions wanted;  // An empty list wants every namespace.
  Expressions excepted;

  bool passes(std::string_view name) const {
    return (wanted.each.empty() || wanted.match(name)) && !excepted.match(name);
  }
};

// The settings whose keys start with "admissionController.".
struct AdmissionSettings {
  std::string service_name;
  SchedulerNames scheduler_names;
  NamespaceFilter processed;
  NamespaceFilter labelled;
  bool generate_unique_app_id = false;
  bool bypass_auth = false;
  bool trust_controllers = true;
  Expressions system_users;
  Expressions external_users;
  Expressions external_groups;
};

}  // namespace alicorn
