#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "config/configuration.h"
#include "model/node.h"
#include "model/pod.h"

// The objects of a batch cluster, each a function of its number. Names and labels are as long as real ones, since short
// strings would need no allocation.
namespace alicorn::bench {

// Each team has a namespace and a leaf queue.
constexpr std::size_t kTeams = 100;

std::string team_namespace(std::size_t team);
std::shared_ptr<const Configuration> team_queues();

std::string node_name(std::size_t node);
NodeSpec make_node(std::size_t node, Amount cores);

// Half of the jobs are single pods, and the largest have 50. A tenth of the pods are in pod groups.
class Job {
 public:
  explicit Job(std::uint64_t number);
  static Job of(const PodSpec& pod);
  static int index_of(const PodSpec& pod);

  std::uint64_t number() const { return number_; }
  int pods() const { return pods_; }
  Amount cores_per_pod() const;
  bool is_gang() const { return kind_ == Kind::Training; }

  std::string namespace_name() const { return team_namespace(draw_ % kTeams); }
  std::string pod_uid(int index) const;
  std::string pod_name(int index) const;
  PodSpec pod(int index, Instant created) const;
  PodGroupSpec pod_group() const;

 private:
  enum class Kind : std::uint8_t { Task, Batch, Spark, Training };

  std::string id() const;
  StringMap labels(int index) const;

  std::uint64_t number_;
  std::uint64_t draw_;
  Kind kind_ = Kind::Task;
  int pods_ = 1;
};

}  // namespace alicorn::bench
