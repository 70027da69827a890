#pragma once

#include <array>
#include <string_view>

namespace alicorn::webhook {

// A kind of object from whose template one of Kubernetes' own controllers makes pods.
struct WorkloadKind {
  std::string_view name;
  std::string_view plural;
  std::string_view template_pointer = "/spec/template";
};

constexpr std::array kWorkloadKinds = {
    WorkloadKind{"Deployment", "deployments"},
    WorkloadKind{"ReplicaSet", "replicasets"},
    WorkloadKind{"StatefulSet", "statefulsets"},
    WorkloadKind{"DaemonSet", "daemonsets"},
    WorkloadKind{"Job", "jobs"},
    WorkloadKind{"CronJob", "cronjobs", "/spec/jobTemplate/spec/template"},
    WorkloadKind{"ReplicationController", "replicationcontrollers"},
};

}  // namespace alicorn::webhook
