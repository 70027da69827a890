#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/client/options.h"
#include "cli/client/remote.h"

// The objects that own pods, such as Jobs. The scheduler knows only pods, so their owners are looked up in Kubernetes.
namespace alicorn::cli {

// A command's argument as kubectl takes it: NAME, KIND/NAME or KIND.GROUP/NAME.
struct ObjectName {
  enum class Is : std::uint8_t { Bare, Pod, Application, Workload };

  Is is = Is::Bare;
  std::string kind;   // Of a workload: as in the API if we know it, and else as it was written.
  std::string group;  // Empty for any.
  std::string name;
};

// Whether a word in lower case is the kind, its plural or its short name.
bool is_spelling_of(const std::string& written, std::string_view kind, std::string_view short_name);
OrError<ObjectName> parse_object_name(std::string_view argument);

struct WorkloadPods {
  // The oldest pod that waits, or else the newest that runs, or else the newest. Empty if there is none.
  std::string chosen;
  std::int64_t waiting = 0;
  std::int64_t bound = 0;
  std::int64_t ended = 0;
};

OrError<WorkloadPods> find_pods_of(const ObjectName& workload, const std::string& namespace_name, Remote& api_server);

// Says why a workload has no pods, as far as Kubernetes tells, and what to do.
std::string why_no_pods(const ObjectName& workload, const std::string& namespace_name, Remote& api_server);

}  // namespace alicorn::cli
