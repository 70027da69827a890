#include "cli/client_commands.h"

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <vector>

#include "cli/client/commands.h"
#include "cli/client/compare.h"
#include "cli/client/serve_ui.h"
#include "cli/client/show_plan.h"
#include "cli/client/take_snapshot.h"
#include "cli/client/workloads.h"
#include "model/ending.h"
#include "model/record_words.h"

namespace alicorn::cli {
namespace {

constexpr const char* kExplainNotes =
    R"(Without the right to reach the scheduler, it shows what the pod's status and events say.

Examples:
  alicorn explain train-0               A pod in the context's namespace
  alicorn explain -n ml pod/train-0
  alicorn explain job/train             The oldest waiting pod of a Job, or of a JobSet, RayCluster, ...
  alicorn explain --app spark-4f2a      All waiting pods of an application
  alicorn explain train-0 -o json)";

constexpr const char* kQueuesNotes =
    R"(A bar shows the resource that is nearest to the queue's maximum, or to that of a queue above it.

Examples:
  alicorn queues
  alicorn queues --server http://127.0.0.1:9080 -o json)";

constexpr const char* kAppsNotes = R"(Examples:
  alicorn apps
  alicorn apps --queue root.ml
  alicorn apps --outcome OOMKilled
  alicorn apps --state rejected)";

constexpr const char* kNodesNotes = R"(The bars show what pods request, those of other schedulers too.

Examples:
  alicorn nodes
  alicorn nodes --context staging -o json)";

constexpr const char* kUsageNotes = R"(Days are UTC. The period ends where the day of --to begins.

Examples:
  alicorn usage
  alicorn usage --from 2026-11-01 --to 2026-12-01
  alicorn usage --by user -o csv > usage.csv)";

constexpr const char* kEventsNotes = R"(An event is shown if it passes every filter. Names match whole.

Examples:
  alicorn events --tail 500
  alicorn events --app train-1                 With those of its pods
  alicorn events -n ml --for pod/train-1-0
  alicorn events --queue root.ml --types Warning --follow
  alicorn events --follow --tail 0 -o json)";

constexpr const char* kUiNotes = R"(It shows what your kubeconfig's user may see. Keep the address to yourself.

Examples:
  alicorn ui
  alicorn ui --context staging --port 8080)";

constexpr const char* kCompareNotes =
    R"(Either may be YuniKorn. Both are read twice, and only a difference that lasts is listed.
The exit code is 0 if there is none, 1 if there are some, and 2 after an error.

Examples:
  alicorn compare 127.0.0.1:9080 127.0.0.1:9081     YuniKorn, and "alicorn run --shadow" beside it
  alicorn compare http://yunikorn-service:9080 http://shadow:9080 --pause 30 -o json)";

constexpr const char* kPlanNotes =
    R"(It changes nothing, and lists only what differs from leaving the configuration alone.

Examples:
  alicorn plan queues.yaml                            Against the kubeconfig's cluster
  alicorn plan queues.yaml --snapshot cluster.json
  alicorn plan values.yaml -o json --detailed-exitcode)";

constexpr const char* kSnapshotNotes =
    R"(It has only what scheduling reads: no environment values, commands, images or other annotations.
Names, labels, users and the queue file are in it.

Examples:
  alicorn snapshot > cluster.json
  alicorn snapshot --context staging | alicorn plan queues.yaml --snapshot -)";

// An empty value, such as an unset shell variable, must not fall back to some other cluster or namespace.
std::string refuse_empty_value(const std::string& value) { return value.empty() ? "the value is empty" : ""; }

std::string refuse_bad_object(const std::string& argument) {
  const auto object = parse_object_name(argument);
  return object ? "" : object.error();
}

CLI::Option* add_text_option(CLI::App& command, const char* names, std::string& value, const char* type,
                             const char* help) {
  return command.add_option(names, value, help)->type_name(type)->check(refuse_empty_value);
}

void add_choice(CLI::App& command, const char* names, std::string& value, const std::vector<std::string>& choices,
                const std::string& help) {
  command.add_option(names, value, help + " (default: " + value + ")")->check(CLI::IsMember(choices));
}

void add_cluster_options(CLI::App& command, ClientOptions& options) {
  add_text_option(command, "--kubeconfig", options.kubeconfig, "FILE",
                  "The cluster (default: KUBECONFIG, the pod's service account, then ~/.kube/config)");
  add_text_option(command, "--context", options.context, "NAME", "The kubeconfig's context (default: the current one)");
}

void add_snapshot_options(CLI::App& command, ClientOptions& options) {
  add_cluster_options(command, options);
  add_text_option(command, "--scheduler-namespace", options.scheduler_namespace, "NS",
                  "Where the scheduler's ConfigMaps are (default: look for them)");
}

void add_event_filters(CLI::App& command, const std::shared_ptr<ClientOptions>& options) {
  add_text_option(command, "--app", options->application, "ID", "Only those of this application and its pods");
  add_text_option(command, "--pod", options->pod, "NAME", "Only those of this pod");
  add_text_option(command, "--node", options->node, "NAME", "Only those of this node and the pods on it");
  add_text_option(command, "--queue", options->queue, "PATH", "Only those in this queue or below it");
  CLI::Option* one_namespace = add_text_option(command, "-n,--namespace", options->namespace_name, "NS",
                                               "Only those of this namespace's applications and pods");
  command.add_flag("-A,--all-namespaces")
      ->description("All that you may see, which is the default")
      ->excludes(one_namespace);
  command.add_option("--kind", options->event_kind, "Only those whose OBJECT is of this kind")
      ->check(CLI::IsMember(std::vector<std::string>(kObjectKinds.begin(), kObjectKinds.end())));
  command.add_option("--level", options->event_level, "Only those of at least this level")
      ->check(CLI::IsMember(std::vector<std::string>(kLevelNames.begin(), kLevelNames.end())));
  command.add_option("--types,--type", options->event_types, "Only those of these types. An error is a Warning.")
      ->delimiter(',')
      ->transform(CLI::IsMember({"Normal", "Warning"}, CLI::ignore_case));
  const auto narrow = [options](const std::string& object) {
    if (const auto done = narrow_events_to(object, *options); !done) throw CLI::ValidationError("--for", done.error());
  };
  command.add_option_function<std::string>("--for", narrow, "Only those of a pod, app, node, queue, user or group")
      ->type_name("KIND/NAME")
      ->excludes("--app", "--pod", "--node", "--queue", "--kind");
}

std::shared_ptr<ClientOptions> start_command(CLI::App& command, const char* description, const char* notes) {
  command.description(description);
  command.footer(notes);
  return std::make_shared<ClientOptions>();
}

Action finish_command(CLI::App& command, const std::shared_ptr<ClientOptions>& options, ClientCommand carry_out,
                      const std::vector<std::string>& formats = {"text", "json"}) {
  add_choice(command, "-o,--output", options->output, formats, "The format");
  CLI::Option* server = add_text_option(command, "-s,--server", options->server, "URL",
                                        "The scheduler's REST API (default: through the API server, as you)");
  add_cluster_options(command, *options);
  add_text_option(command, "--scheduler-namespace", options->scheduler_namespace, "NS",
                  "Where the Service yunikorn-service is, if there is no APIService (default: look for it)")
      ->excludes(server);
  return [options, carry_out] { return run_client_command(carry_out, *options); };
}

}  // namespace

Action declare_explain(CLI::App& command) {
  const auto options = start_command(command, "Say why a pod, a job or an application waits", kExplainNotes);
  CLI::Option* object =
      command.add_option("NAME", options->object, "A pod, or else an application; or KIND/NAME, such as job/train")
          ->type_name("")
          ->check(refuse_bad_object);
  add_text_option(command, "-n,--namespace", options->namespace_name, "NS", "Its namespace (default: the context's)");
  add_text_option(command, "--app", options->application, "ID", "An application, in place of NAME")->excludes(object);
  command.callback([options] {
    if (options->object.empty() && options->application.empty()) throw CLI::RequiredError("NAME or --app");
  });
  return finish_command(command, options, show_explanation);
}

Action declare_queues(CLI::App& command) {
  const auto options = start_command(command, "Show the queue tree, and how full each queue is", kQueuesNotes);
  return finish_command(command, options, show_queues);
}

Action declare_apps(CLI::App& command) {
  const auto options = start_command(command, "List the applications", kAppsNotes);
  add_choice(command, "--state", options->state, {"active", "completed", "rejected"}, "Which to list");
  command.add_option("--outcome", options->outcome, "Only those that ended so")->check(CLI::IsMember(outcome_names()));
  add_text_option(command, "--queue", options->queue, "PATH", "Only those in this queue or below it");
  return finish_command(command, options, show_applications);
}

Action declare_nodes(CLI::App& command) {
  const auto options = start_command(command, "List the nodes, and how full each is", kNodesNotes);
  return finish_command(command, options, show_nodes);
}

Action declare_usage(CLI::App& command) {
  const auto options = start_command(command, "Show the resource-hours of each queue, namespace or user", kUsageNotes);
  add_choice(command, "--by", options->by, {"queue", "namespace", "user"}, "What a row stands for");
  add_text_option(command, "--from", options->from, "YYYY-MM-DD", "The first day (default: the first on record)");
  add_text_option(command, "--to", options->to, "YYYY-MM-DD", "The day after the last (default: up to now)");
  return finish_command(command, options, show_usage, {"text", "json", "csv"});
}

Action declare_events(CLI::App& command) {
  const auto options = start_command(command, "Show what the scheduler has done", kEventsNotes);
  command.add_flag("-f,-w,--follow,--watch", options->follow, "Go on to show events as they happen");
  command.add_option("--tail", options->tail, "How many past events to show (default: 50)")
      ->type_name("N")
      ->check(CLI::Range(0, 1'000'000'000).description(""));
  add_event_filters(command, options);
  return finish_command(command, options, show_events);
}

Action declare_ui(CLI::App& command) {
  const auto options = start_command(command, "Serve the web UI on this machine, under your own identity", kUiNotes);
  add_cluster_options(command, *options);
  command.add_option("--port", options->port, "The port on 127.0.0.1 (default: any free one)")->type_name("PORT");
  return [options] { return run_client_command(serve_ui, *options); };
}

Action declare_compare(CLI::App& command) {
  command.description("List the applications, queues and usage on which two schedulers differ");
  command.footer(kCompareNotes);
  const auto options = std::make_shared<CompareOptions>();
  add_text_option(command, "FIRST", options->first, "URL", "One scheduler's REST API")->required();
  add_text_option(command, "SECOND", options->second, "URL", "The other's")->required();
  command.add_option("--pause", options->pause_seconds, "The time between the two readings (default: 5)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0, 3600).description(""));
  add_choice(command, "-o,--output", options->output, {"text", "json"}, "The format");
  return [options] { return compare_schedulers(*options); };
}

Action declare_plan(CLI::App& command) {
  command.description("Show what a new queue file would do to the cluster");
  command.footer(kPlanNotes);
  const auto options = std::make_shared<PlanOptions>();
  add_text_option(command, "FILE", options->file, "", "A queue file, ConfigMap manifest or Helm values file, or -")
      ->required();
  add_snapshot_options(command, options->client);
  add_text_option(command, "--snapshot", options->snapshot, "FILE",
                  "In place of the cluster: what `alicorn snapshot` or `kubectl get -o yaml` printed")
      ->excludes("--kubeconfig", "--context");
  add_text_option(command, "--current", options->current, "FILE", "The file in force (default: from the ConfigMaps)");
  add_choice(command, "-o,--output", options->client.output, {"text", "json"}, "The format");
  command.add_flag("--all", options->in_full, "Cut no list short");
  command.add_flag("--detailed-exitcode", options->detailed_exit_code,
                   "Exit with 0 for no change, 1 for an error and 2 for changes");
  return [options] { return show_plan(*options); };
}

Action declare_snapshot(CLI::App& command) {
  const auto options = start_command(command, "Print the cluster's state, for `plan` or a bug report", kSnapshotNotes);
  add_snapshot_options(command, *options);
  return [options] { return run_client_command(show_snapshot, *options); };
}

}  // namespace alicorn::cli
