#pragma once

#include <cstddef>
#include <string>

#include "harness/random/hostile_tenant.h"
#include "harness/random/mix.h"
#include "harness/random/random_devices.h"
#include "harness/random/random_pod_groups.h"
#include "harness/random/random_queues.h"
#include "harness/random/script.h"

namespace alicorn::test {

// What tenants, administrators and controllers do to a cluster.
class RandomChanges {
 public:
  // Sets the cluster up.
  RandomChanges(Script& script, Dice& dice, const Mix& mix);

  void make_one();
  // Some terminating pods end, some claims are bound or freed, and some lookups are answered.
  void let_others_work();

 private:
  void put_namespace(const std::string& name);
  void put_node(const std::string& name);
  void disturb_node();
  void put_protection();
  void change_storage();

  void submit();
  void submit_gang();
  void disturb_pod();
  std::string demanding_group();
  Words membership(const std::string& application);
  Words traits();
  std::string run_limit();
  Words node_filter();
  Words peer_rules();
  Words preferences();
  Words volumes();
  // Words that would suit any pod.
  Words any_needs();
  std::string any_node() { return "n" + std::to_string(dice_.below(mix_.nodes)); }

  Script& script_;
  Dice& dice_;
  const Mix& mix_;
  RandomQueues queues_;
  HostileTenant hostile_;
  RandomPodGroups pod_groups_;
  RandomDevices devices_;
  int objects_made_ = 0;
};

}  // namespace alicorn::test
