#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/setters.h"
#include "harness/test_cluster.h"
#include "model/namespace.h"
#include "model/node.h"
#include "model/pod.h"

// Turns the words of a scenario line into specs. A word that it does not know throws, and so fails the test.
namespace alicorn::test {

// Each changes only what the words name.
void edit(NodeSpec& node, const Words& words);
void edit(PodSpec& pod, const Words& words);
void edit(DisruptionBudgetSpec& budget, const Words& words);
void edit(NamespaceSpec& space, const Words& words);

// "zone:In:a|b,size:Gt:4"
NodeSelectorTerm term_of(const std::string& list);

// Adds or edits an object of that kind: claim, volume, class, csinode, csidriver, capacity or attachment.
void put_storage(TestCluster& cluster, const std::string& kind, const std::string& name, const Words& words);

// The source of the storage objects of that kind.
Source storage_source(const std::string& kind);
// A claim is in the namespace `default`, unless its name gives one.
std::string storage_key(const std::string& kind, const std::string& name);

// What a scenario calls a pod: its name or, since a placeholder's is a hash, "application/group".
std::string label_of(const PodSpec& pod);

// "vcore=2 memory=1Gi", without the pod count; "nothing" if that leaves none.
std::string spell(const ResourceMap& resources);

// A queue file, built from `queue` and `partition` lines.
class QueueFileDraft {
 public:
  void add_queue(const std::string& path, const std::string& keys);
  // These keys win over those that the queue has.
  void override_keys(const std::string& path, const std::string& keys) {
    queues_.at(path) = keys + ", <<: {" + queues_.at(path) + "}";
  }
  void unpause(const std::string& path);
  void add_partition_keys(const std::string& keys) { partition_keys_ += ", " + keys; }
  std::string yaml() const;

 private:
  std::string yaml_of(const std::string& path) const;

  std::map<std::string, std::string> queues_ = {{"root", "submitacl: '*'"}};
  std::string partition_keys_;
};

}  // namespace alicorn::test
