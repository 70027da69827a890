#include <fmt/core.h>

#include <memory>
#include <string>
#include <string_view>

#include "cli/client/commands.h"
#include "cli/client/remote.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/reports/explanation.h"
#include "cli/reports/json_text.h"
#include "cli/reports/pod_status.h"
#include "json/to_value.h"
#include "kube/status.h"
#include "kube/url.h"

namespace alicorn::cli {
namespace {

struct PodName {
  std::string namespace_name;
  std::string name;
};

OrError<JsonDocument> ask_scheduler(const OrError<Scheduler>& scheduler, const PodName& pod) {
  if (!scheduler) return std::unexpected(scheduler.error());
  return scheduler->look_up(fmt::format("/api/v1/explain/pods/{}/{}", kube::percent_encode(pod.namespace_name),
                                        kube::percent_encode(pod.name)));
}

std::string unknown_to_scheduler(const PodName& pod) {
  return fmt::format(
      "The scheduler knows no pod \"{}\" in the namespace \"{}\": it does not exist, has ended, or has another "
      "schedulerName. Check the name, and give the namespace with -n.",
      pod.name, pod.namespace_name);
}

// `scheduler_error` is why the scheduler could not be asked. It is empty if the scheduler answered that it does not
// know the pod.
OrError<KubernetesExplanation> ask_kubernetes(Remote& api_server, const PodName& name,
                                              const std::string& scheduler_error) {
  const std::string home = "/api/v1/namespaces/" + kube::percent_encode(name.namespace_name);
  const kube::Response found = api_server.get(home + "/pods/" + kube::percent_encode(name.name));
  if (found.status == kube::status::kNotFound) {
    return std::unexpected(fmt::format(
        R"(There is no pod "{}" in the namespace "{}" of {}. Check the name, and give the namespace with -n.)",
        name.name, name.namespace_name, api_server.access().origin));
  }
  if (!found.ok()) {
    const std::string error = api_server_error(api_server, found);
    if (scheduler_error.empty()) return std::unexpected(unknown_to_scheduler(name) + ' ' + error);
    return std::unexpected(is_connection_or_auth_failure(found) ? error : scheduler_error + ' ' + error);
  }
  const JsonDocument pod(found.body);
  std::string note = scheduler_error;
  if (note.empty()) {
    note = awaits_our_scheduler(pod.root())
               ? "The scheduler has not seen it yet: ask again, and check that it serves this cluster."
               : "The scheduler keeps nothing about it.";
  }
  // Events are selected by UID, since an earlier pod of the same name may have left some.
  const kube::Response events =
      api_server.get(home + "/events", {{"fieldSelector", "involvedObject.uid=" + pod["metadata"]["uid"].string()}});
  if (!events.ok()) note += fmt::format(" Its events could not be read: {}.", kube::describe(events));
  return explanation_from_kubernetes(pod.root(), JsonDocument(events.body)["items"].item_vector(), note);
}

OrError<void> show_pod_explanation(const ClientOptions& options, Terminal& out) {
  const auto api_server = find_api_server(options);
  const bool direct = !options.server.empty();
  const bool needs_cluster = !direct || !options.kubeconfig.empty() || !options.context.empty();
  if (!api_server && needs_cluster) {
    return std::unexpected(api_server.error() + (direct ? "" : " Or give the scheduler's address with --server URL."));
  }
  PodName pod = {options.namespace_name, pod_name_in(options.pod)};
  if (pod.namespace_name.empty()) pod.namespace_name = api_server ? (*api_server)->access().namespace_name : "default";

  const auto answer = ask_scheduler(
      direct ? Scheduler::at_address(options.server) : Scheduler::behind(*api_server, options.scheduler_namespace),
      pod);
  if (answer && answer->root()) {
    out.write(options.wants_json() ? indented_json(to_value(answer->root()))
                                   : pod_report(answer->root(), Terminal::style()));
    return {};
  }
  if (!answer && direct) return std::unexpected(answer.error());
  if (!api_server) return std::unexpected(unknown_to_scheduler(pod));

  const auto explanation = ask_kubernetes(**api_server, pod, answer ? "" : answer.error());
  if (!explanation) return std::unexpected(explanation.error());
  out.write(options.wants_json() ? indented_json(kubernetes_json(*explanation))
                                 : kubernetes_report(*explanation, Terminal::style()));
  return {};
}

OrError<void> show_application_explanation(const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto answer = scheduler->look_up("/api/v1/explain/applications/" + kube::percent_encode(options.application));
  if (!answer) return std::unexpected(answer.error());
  if (!answer->root()) {
    return std::unexpected(fmt::format("The scheduler knows no application \"{}\". The command `apps` lists their IDs.",
                                       options.application));
  }
  if (options.wants_json()) {
    out.write(indented_json(to_value(answer->root())));
  } else if (const Json first = answer->root()["waiting"].first_item()["first"]) {
    out.write(application_report(answer->root(), first["podGroup"], Terminal::style()));
  } else {
    // An explanation has the group only with a waiting pod, but a group that has lost a member may have none.
    const auto detail = scheduler->look_up("/api/v1/applications/" + kube::percent_encode(options.application));
    if (!detail) return std::unexpected(detail.error());
    out.write(application_report(answer->root(), detail->root()["podGroup"], Terminal::style()));
  }
  return {};
}

}  // namespace

std::string pod_name_in(const std::string& argument) {
  for (const std::string_view kind : {"pod/", "pods/", "po/"}) {
    if (argument.starts_with(kind)) return argument.substr(kind.size());
  }
  return argument;
}

OrError<void> show_explanation(const ClientOptions& options, Terminal& out) {
  return options.application.empty() ? show_pod_explanation(options, out) : show_application_explanation(options, out);
}

}  // namespace alicorn::cli
