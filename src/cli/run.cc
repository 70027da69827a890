#include "cli/run.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "base/escape_controls.h"
#include "daemon/cluster/run_scheduler.h"
#include "daemon/logging.h"

namespace alicorn::cli {
namespace {

constexpr const char* kRunNotes = R"(Environment:
  KUBECONFIG    Kubeconfig files, separated by colons
  NAMESPACE     Where the ConfigMaps yunikorn-defaults and yunikorn-configs are, and the Lease (default: default)
  POD_IP        Where other replicas reach this one, if it listens on all interfaces (default: the host's name)

Examples:
  alicorn run --kubeconfig ~/.kube/config
  NAMESPACE=yunikorn alicorn run --shadow --listen 127.0.0.1:9081)";

// The message may quote files, plugins and servers. Its lines are indented, so that none can pass for a log line.
std::string printable_lines(const std::string& message) {
  const std::vector<std::string> lines = absl::StrSplit(message, '\n', absl::SkipWhitespace());
  return absl::StrJoin(lines, "\n  ", [](std::string* out, const std::string& line) { *out += escape_controls(line); });
}

// An empty value, such as an unset shell variable, must not fall back to some other cluster.
std::string refuse_empty_path(const std::string& path) { return path.empty() ? "the path is empty" : ""; }

}  // namespace

Action declare_run(CLI::App& command) {
  const auto options = std::make_shared<cluster::RunOptions>();
  command.description("Schedule the pods of a Kubernetes cluster that have schedulerName: yunikorn");
  command
      .add_option("--kubeconfig", options->kubeconfig,
                  "The cluster to use (default: KUBECONFIG, the pod's service account, then ~/.kube/config)")
      ->type_name("FILE")
      ->check(refuse_empty_path);
  command
      .add_option("--listen", options->listen,
                  "Where to serve the REST API (default: :9080 in a pod, 127.0.0.1:9080 elsewhere)")
      ->type_name("ADDR:PORT");
  command.add_option("--web-listen", options->web_listen, "Where to serve the same without /debug/ (default: nowhere)")
      ->type_name("ADDR:PORT");
  CLI::Option* tls_listen =
      command
          .add_option("--tls-listen", options->tls_listen,
                      "Where to serve the APIService, tokens and other replicas (default: nowhere)")
          ->type_name("ADDR:PORT");
  command
      .add_option("--ldap-settings", options->ldap_folder,
                  "The files of the ldap group resolver, one for each key (default: /run/secrets/ldap)")
      ->type_name("FOLDER");
  CLI::Option* leader_elect = command.add_flag("--leader-elect", options->leader_elect,
                                               "Schedule only while holding the Lease alicorn, and stand by otherwise");
  command.add_flag("--shadow", options->shadow, "Watch a cluster that another scheduler serves, and write nothing")
      ->excludes(leader_elect, tls_listen);
  command.footer(kRunNotes);
  return [options] {
    const auto outcome = cluster::run_scheduler(*options);
    return outcome ? EXIT_SUCCESS : fail_in_log(printable_lines(outcome.error()));
  };
}

}  // namespace alicorn::cli
