#include <fmt/core.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/amounts.h"
#include "cli/client/commands.h"
#include "cli/client/remote.h"
#include "cli/client/scheduler.h"
#include "cli/client/terminal.h"
#include "cli/client/workloads.h"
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

// Where the command may ask. Either may be out of reach while the other answers.
struct Servers {
  OrError<std::shared_ptr<Remote>> api_server;
  OrError<Scheduler> scheduler;
  std::string namespace_name;
};

OrError<Servers> find_servers(const ClientOptions& options) {
  const auto api_server = find_api_server(options);
  const bool direct = !options.server.empty();
  const bool needs_cluster = !direct || !options.kubeconfig.empty() || !options.context.empty();
  if (!api_server && needs_cluster) {
    return std::unexpected(api_server.error() + (direct ? "" : " Or give the scheduler's address with --server URL."));
  }
  const std::string contexts_namespace = api_server ? (*api_server)->access().namespace_name : "default";
  return Servers{
      api_server,
      direct ? Scheduler::at_address(options.server) : Scheduler::behind(*api_server, options.scheduler_namespace),
      options.namespace_name.empty() ? contexts_namespace : options.namespace_name};
}

OrError<void> show_pod(const Servers& servers, const std::string& name, const ClientOptions& options, Terminal& out) {
  const PodName pod = {servers.namespace_name, name};
  const auto answer = ask_scheduler(servers.scheduler, pod);
  if (answer && answer->root()) {
    out.write(options.wants_json() ? indented_json(to_value(answer->root()))
                                   : pod_report(answer->root(), Terminal::style()));
    return {};
  }
  if (!answer && !options.server.empty()) return std::unexpected(answer.error());
  if (!servers.api_server) return std::unexpected(unknown_to_scheduler(pod));

  const auto explanation = ask_kubernetes(**servers.api_server, pod, answer ? "" : answer.error());
  if (!explanation) return std::unexpected(explanation.error());
  out.write(options.wants_json() ? indented_json(kubernetes_json(*explanation))
                                 : kubernetes_report(*explanation, Terminal::style()));
  return {};
}

std::string workload_note(const ObjectName& workload, const WorkloadPods& pods) {
  return fmt::format("{} {} has {} waiting, {} bound and {} ended. This is about {}, {}.", workload.kind, workload.name,
                     counted(pods.waiting, "pod"), pods.bound, pods.ended, pods.chosen,
                     pods.waiting > 0 ? "the oldest that waits" : "since none waits");
}

// Its pods may share their application with other workloads, so one of the pods is explained.
OrError<void> show_workload(const Servers& servers, const ObjectName& workload, const ClientOptions& options,
                            Terminal& out) {
  if (!servers.api_server) {
    return std::unexpected(fmt::format("Only Kubernetes knows the pods of a {}. {} Or give a pod's name, or --app ID.",
                                       workload.kind, servers.api_server.error()));
  }
  const auto pods = find_pods_of(workload, servers.namespace_name, **servers.api_server);
  if (!pods) return std::unexpected(pods.error());
  if (pods->chosen.empty()) return std::unexpected(why_no_pods(workload, servers.namespace_name, **servers.api_server));
  OrError<void> shown = show_pod(servers, pods->chosen, options, out);
  if (shown && !options.wants_json())
    out.write('\n' + Terminal::style().paint(Tone::Plain, workload_note(workload, *pods)) + '\n');
  return shown;
}

// The document is empty if there is no such application, or if -n names a namespace that is not its own.
OrError<JsonDocument> find_application(const Scheduler& scheduler, const std::string& id,
                                       const std::string& namespace_name) {
  const auto look_up = [&](const std::string& suffix) {
    return scheduler.look_up("/api/v1/explain/applications/" + kube::percent_encode(id + suffix));
  };
  auto answer = look_up("");
  if (!answer || namespace_name.empty()) return answer;
  const Json home = answer->root()["namespace"];
  if (answer->root() && (!home || home.text() == namespace_name)) return answer;
  // If another namespace had the ID first, the scheduler has added this suffix.
  return look_up('@' + namespace_name);
}

OrError<void> print_application(const Scheduler& scheduler, Json answer, const ClientOptions& options, Terminal& out) {
  if (options.wants_json()) {
    out.write(indented_json(to_value(answer)));
  } else if (const Json first = answer["waiting"].first_item()["first"]) {
    out.write(application_report(answer, first["podGroup"], Terminal::style()));
  } else {
    // An explanation has the group only with a waiting pod, but a group that has lost a member may have none.
    const auto detail =
        scheduler.look_up("/api/v1/applications/" + kube::percent_encode(answer["application"].string()));
    if (!detail) return std::unexpected(detail.error());
    out.write(application_report(answer, detail->root()["podGroup"], Terminal::style()));
  }
  return {};
}

OrError<void> show_application(const std::string& id, const ClientOptions& options, Terminal& out) {
  const auto scheduler = Scheduler::find(options);
  if (!scheduler) return std::unexpected(scheduler.error());
  const auto answer = find_application(*scheduler, id, options.application.empty() ? options.namespace_name : "");
  if (!answer) return std::unexpected(answer.error());
  if (answer->root()) return print_application(*scheduler, answer->root(), options, out);
  return std::unexpected(
      fmt::format("The scheduler knows no application \"{}\". The command `apps` lists their IDs.", id));
}

OrError<void> show_pod_or_application(const Servers& servers, const std::string& name, const ClientOptions& options,
                                      Terminal& out) {
  OrError<void> as_pod = show_pod(servers, name, options, out);
  if (as_pod || !servers.scheduler) return as_pod;
  const auto answer = find_application(*servers.scheduler, name, options.namespace_name);
  if (!answer) return as_pod;
  if (answer->root()) return print_application(*servers.scheduler, answer->root(), options, out);
  return std::unexpected(as_pod.error() + " No application has that ID either. For a Job, give job/NAME.");
}

}  // namespace

OrError<void> show_explanation(const ClientOptions& options, Terminal& out) {
  using enum ObjectName::Is;
  if (!options.application.empty()) return show_application(options.application, options, out);
  const auto object = parse_object_name(options.object);
  if (!object) return std::unexpected(object.error());
  if (object->is == Application) return show_application(object->name, options, out);
  const auto servers = find_servers(options);
  if (!servers) return std::unexpected(servers.error());
  if (object->is == Workload) return show_workload(*servers, *object, options, out);
  return (object->is == Pod ? show_pod : show_pod_or_application)(*servers, object->name, options, out);
}

}  // namespace alicorn::cli
