#pragma once

#include <array>
#include <string_view>

// Each target gives any bytes to a reader, aborts if the result breaks a promise, and says whether they were accepted.
namespace alicorn::fuzz {

bool feed_cluster_object(std::string_view input);
bool feed_kubeconfig(std::string_view input);
bool feed_pod(std::string_view input);
bool feed_quantity(std::string_view input);
bool feed_queue_file(std::string_view input);
bool feed_review(std::string_view input);
bool feed_selector(std::string_view input);
bool feed_snapshot(std::string_view input);
bool feed_task_groups(std::string_view input);
bool feed_watch(std::string_view input);
bool feed_workload(std::string_view input);
bool feed_workload_csv(std::string_view input);

struct Target {
  std::string_view name;  // Also that of its folder in seeds/.
  bool (*feed)(std::string_view input);
};

constexpr std::array kTargets = {
    Target{"cluster_object", feed_cluster_object},
    Target{"kubeconfig", feed_kubeconfig},
    Target{"pod", feed_pod},
    Target{"quantity", feed_quantity},
    Target{"queue_file", feed_queue_file},
    Target{"review", feed_review},
    Target{"selector", feed_selector},
    Target{"snapshot", feed_snapshot},
    Target{"task_groups", feed_task_groups},
    Target{"watch", feed_watch},
    Target{"workload", feed_workload},
    Target{"workload_csv", feed_workload_csv},
};

}  // namespace alicorn::fuzz
