#pragma once

#include <absl/container/node_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "engine/state/pod.h"

namespace alicorn::engine {

// Owns the pod records, by UID.
class Pods {
 public:
  Pod* find(const std::string& uid) {
    const auto found = pods_.find(uid);
    return found == pods_.end() ? nullptr : &found->second;
  }
  std::size_t size() const { return pods_.size(); }

  Pod& add(const PodSpecPtr& spec, Size size, constraints::Occupant occupant) {
    return pods_[spec->uid] = {.spec = spec,
                               .name = std::make_shared<const std::string>(full_name(*spec)),
                               .size = std::move(size),
                               .occupant = std::move(occupant),
                               .serial = ++added_};
  }
  void erase(const Pod& pod) { pods_.erase(pods_.find(pod.spec->uid)); }

  // In no particular order, so not for decisions.
  template <typename Visit>
  void for_each(Visit visit) {
    for (auto& [uid, pod] : pods_) visit(pod);
  }

 private:
  absl::node_hash_map<std::string, Pod> pods_;
  std::uint64_t added_ = 0;
};

}  // namespace alicorn::engine
