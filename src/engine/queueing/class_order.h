#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>

namespace alicorn::engine {

struct PodSet;
struct WaitingApplication;

struct ByApplicationKey {
  bool operator()(const WaitingApplication* a, const WaitingApplication* b) const;
};

struct ByFirstPod {
  bool operator()(const PodSet* a, const PodSet* b) const;
};

// Some classes of one queue in scheduling order, each by its first pod set. While a pod set is here, its first pod must
// not change.
class ClassOrder {
 public:
  // Those of one application, which move together when its key changes.
  struct Part {
    ClassOrder* order = nullptr;
    absl::btree_set<PodSet*, ByFirstPod> pod_sets;
    std::uint32_t place_among_shared = 0;
  };

  ClassOrder() = default;
  ClassOrder(const ClassOrder&) = delete;
  ClassOrder& operator=(const ClassOrder&) = delete;
  ~ClassOrder() = default;

  void add(PodSet& pod_set);
  void remove(PodSet& pod_set);
  // Moves the application in every order that it is in.
  static void change_key(WaitingApplication& owner, absl::FunctionRef<void()> change);

  std::size_t size() const { return size_; }
  PodSet& front() const { return **parts_.begin()->second->pod_sets.begin(); }
  // Null if there are fewer. Asking for the same place again costs nothing.
  const PodSet* at(std::size_t place) const;

  // The first that `stops` agrees to, or null. It must not change the order.
  template <typename Stops>
  PodSet* find(Stops stops) const {
    for (const auto& [owner, part] : parts_) {
      for (PodSet* pod_set : part->pod_sets) {
        if (stops(*pod_set)) return pod_set;
      }
    }
    return nullptr;
  }

 private:
  absl::btree_map<WaitingApplication*, std::unique_ptr<Part>, ByApplicationKey> parts_;
  std::size_t size_ = 0;
  mutable std::pair<std::size_t, const PodSet*> last_found_;
};

}  // namespace alicorn::engine
