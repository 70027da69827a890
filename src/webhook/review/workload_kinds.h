#pragma once

#include <array>
#include <string_view>

namespace alicorn::webhook {

constexpr std::string_view kUsualTemplatePointer = "/spec/template";

// A kind of object from whose template one of Kubernetes' own controllers makes pods.
struct WorkloadKind {
  std::string_view name;
  std::string_view plural;
  std::string_view template_pointer = kUsualTemplatePointer;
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

// A ControllerRevision holds an earlier template of a StatefulSet, from which the controller may still make pods.
constexpr std::string_view kRevisionKind = "ControllerRevision";
constexpr std::string_view kRevisionPlural = "controllerrevisions";

}  // namespace alicorn::webhook
