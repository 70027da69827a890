#include "cli/client/workloads.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

#include "cli/client/list_pages.h"
#include "codec/keys.h"
#include "codec/pod_group_link.h"
#include "json/document.h"
#include "kube/status.h"
#include "kube/url.h"

namespace alicorn::cli {
namespace {

bool is_owned_by(Json metadata, std::string_view kind, std::string_view group, const auto& has_name) {
  for (const Json owner : metadata["ownerReferences"].items()) {
    const bool in_group = group.empty() || owner["apiVersion"].text().starts_with(std::string(group) + '/');
    if (in_group && absl::AsciiStrToLower(owner["kind"].string()) == absl::AsciiStrToLower(std::string(kind)) &&
        has_name(owner["name"].text())) {
      return true;
    }
  }
  return false;
}

bool is_owned_directly(Json metadata, const ObjectName& workload) {
  return is_owned_by(metadata, workload.kind, workload.group,
                     [&](std::string_view name) { return name == workload.name; });
}

// A Deployment names each ReplicaSet after the hash of its template.
bool is_of_deployment(Json metadata, const ObjectName& workload) {
  const std::string replica_set = workload.name + '-' + metadata["labels"]["pod-template-hash"].string();
  return is_owned_by(metadata, "ReplicaSet", "apps", [&](std::string_view name) { return name == replica_set; });
}

// A CronJob names each Job after the minute for which it was scheduled, counted from 1970.
bool is_of_cron_job(Json metadata, const ObjectName& workload) {
  constexpr std::size_t kDigits = 8;
  return is_owned_by(metadata, "Job", "batch", [&](std::string_view name) {
    return name.size() == workload.name.size() + 1 + kDigits && name.starts_with(workload.name + '-') &&
           std::ranges::all_of(name.substr(name.size() - kDigits), absl::ascii_isdigit);
  });
}

// A TrainJob's JobSet has the same name.
bool is_of_job_set(Json metadata, const ObjectName& workload) {
  return metadata["labels"]["jobset.sigs.k8s.io/jobset-name"].text() == workload.name;
}

// The launcher belongs to a Job in between.
bool is_of_mpi_job(Json metadata, const ObjectName& workload) {
  return is_owned_directly(metadata, workload) || is_owned_by(metadata, "Job", "batch", [&](std::string_view name) {
           return name == workload.name + "-launcher";
         });
}

// The executors belong to the driver.
bool is_of_spark_application(Json metadata, const ObjectName& workload) {
  return metadata["labels"][codec::kSparkJobKey].text() == workload.name;
}

bool is_of_pod_group(Json metadata, const ObjectName& workload) {
  const auto group = codec::group_named_in(metadata, metadata["namespace"].text());
  return group && group->name == workload.name;
}

struct WorkloadKind {
  std::string_view kind;
  std::string_view short_name;
  std::string_view group;  // Empty if there are several.
  bool (*has_pod)(Json metadata, const ObjectName& workload) = is_owned_directly;
};

constexpr auto kWorkloadKinds = std::to_array<WorkloadKind>({
    {"Job", "", "batch"},
    {"CronJob", "cj", "batch", is_of_cron_job},
    {"Deployment", "deploy", "apps", is_of_deployment},
    {"ReplicaSet", "rs", "apps"},
    {"StatefulSet", "sts", "apps"},
    {"DaemonSet", "ds", "apps"},
    {"JobSet", "", "jobset.x-k8s.io", is_of_job_set},
    {"TrainJob", "", "trainer.kubeflow.org", is_of_job_set},
    {"PyTorchJob", "", "kubeflow.org"},
    {"TFJob", "", "kubeflow.org"},
    {"MPIJob", "", "kubeflow.org", is_of_mpi_job},
    {"RayCluster", "", "ray.io"},
    {"SparkApplication", "sparkapp", "sparkoperator.k8s.io", is_of_spark_application},
    {"PodGroup", "pg", "", is_of_pod_group},
});

const WorkloadKind* find_workload_kind(std::string_view written, std::string_view group) {
  const auto* found = std::ranges::find_if(kWorkloadKinds, [&](const WorkloadKind& each) {
    return is_spelling_of(absl::AsciiStrToLower(std::string(written)), each.kind, each.short_name) &&
           (group.empty() || each.group.empty() || group == each.group);
  });
  return found == kWorkloadKinds.end() ? nullptr : found;
}

// kubectl also takes KIND.VERSION.GROUP.
std::string without_version(std::string group) {
  const bool has_version = group.size() > 1 && group[0] == 'v' && absl::ascii_isdigit(group[1]) && group.contains('.');
  return has_version ? group.erase(0, group.find('.') + 1) : group;
}

class PodChooser {
 public:
  void consider(Json pod) {
    const std::string_view phase = pod["status"]["phase"].text();
    const bool has_ended = phase == "Succeeded" || phase == "Failed" || pod["metadata"]["deletionTimestamp"];
    const bool waits = !has_ended && pod["spec"]["nodeName"].text().empty();
    std::int64_t& live = waits ? pods_.waiting : pods_.bound;
    ++(has_ended ? pods_.ended : live);

    const Duration created = pod["metadata"]["creationTimestamp"].instant().value_or(Instant()).time_since_epoch();
    const Rank rank = {!waits, has_ended, waits ? created : -created};
    if (best_ && *best_ <= rank) return;
    best_ = rank;
    pods_.chosen = pod["metadata"]["name"].string();
  }
  const WorkloadPods& pods() const { return pods_; }

 private:
  using Rank = std::tuple<bool, bool, Duration>;

  std::optional<Rank> best_;
  WorkloadPods pods_;
};

}  // namespace

bool is_spelling_of(const std::string& written, std::string_view kind, std::string_view short_name) {
  const std::string singular = absl::AsciiStrToLower(std::string(kind));
  return !written.empty() && (written == singular || written == singular + 's' || written == short_name);
}

OrError<ObjectName> parse_object_name(std::string_view argument) {
  using enum ObjectName::Is;
  const std::size_t slash = argument.find('/');
  const std::string name(argument.substr(slash + 1));
  if (name.empty()) return std::unexpected("give NAME or KIND/NAME");
  if (slash == std::string_view::npos) return ObjectName{.name = name};

  const std::string type = absl::AsciiStrToLower(std::string(argument.substr(0, slash)));
  if (is_spelling_of(type, "application", "app")) return ObjectName{.is = Application, .name = name};
  if (name.contains('/')) return std::unexpected("give NAME or KIND/NAME, and the namespace with -n");
  if (is_spelling_of(type, "pod", "po")) return ObjectName{.is = Pod, .name = name};

  const std::size_t dot = type.find('.');
  const std::string kind = type.substr(0, dot);
  const std::string group = dot == std::string::npos ? "" : without_version(type.substr(dot + 1));
  if (const WorkloadKind* known = find_workload_kind(kind, group))
    return ObjectName{Workload, std::string(known->kind), std::string(known->group), name};
  if (!kind.empty() && !group.empty()) return ObjectName{Workload, kind, group, name};
  return std::unexpected(fmt::format(
      "\"{}\" is no kind that it knows: give pod/NAME, job/NAME, app/ID or KIND.GROUP/NAME, and the namespace with -n",
      type));
}

OrError<WorkloadPods> find_pods_of(const ObjectName& workload, const std::string& namespace_name, Remote& api_server) {
  const WorkloadKind* known = find_workload_kind(workload.kind, workload.group);
  const auto has_pod = known != nullptr ? known->has_pod : is_owned_directly;
  PodChooser chooser;
  // No selector matches an owner, so all of the namespace's pods are read.
  const kube::Collection pods = {.resource = {.plural = "pods", .namespace_name = namespace_name}};
  const auto listed = list_pages(api_server, pods, [&](std::string_view text) {
    const JsonDocument page(text);
    for (const Json pod : page["items"].items()) {
      if (has_pod(pod["metadata"], workload)) chooser.consider(pod);
    }
    return page["metadata"]["continue"].string();
  });
  if (!listed) return std::unexpected(listed.error());
  return chooser.pods();
}

std::string why_no_pods(const ObjectName& workload, const std::string& namespace_name, Remote& api_server) {
  const std::string subject =
      fmt::format(R"({} "{}" in the namespace "{}")", workload.kind, workload.name, namespace_name);
  constexpr const char* kCheckName = "Check the name, and give the namespace with -n.";
  const kube::Response response =
      workload.kind != "Job"
          ? kube::Response()
          : api_server.get(fmt::format("/apis/batch/v1/namespaces/{}/jobs/{}", kube::percent_encode(namespace_name),
                                       kube::percent_encode(workload.name)));
  if (response.status == kube::status::kNotFound) return fmt::format("There is no {}. {}", subject, kCheckName);
  if (!response.ok()) return fmt::format("No pod belongs to a {}. {}", subject, kCheckName);

  const JsonDocument job(response.body);
  for (const Json condition : job["status"]["conditions"].items()) {
    const std::string_view type = condition["type"].text();
    if ((type == "Complete" || type == "Failed") && condition["status"].text() == "True")
      return fmt::format("The {} has ended as {}, and its pods are gone.", subject, type);
  }
  if (job["spec"]["suspend"].is_true())
    return fmt::format("The {} is suspended, so it has no pods. They are created once spec.suspend is false.", subject);
  return fmt::format("The {} has no pods. `kubectl describe job` says why they are not created.", subject);
}

}  // namespace alicorn::cli
