#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "kube/transport.h"

namespace alicorn::access {

// The API server's answer to one review.
struct Verdict {
  bool granted = false;
  std::string detail;
  kube::Moment asked;
};

// Caches verdicts by their review's key, within a bound on memory. When the newer half is full, the older is dropped.
class VerdictCache {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{16} << 20U;

  // Returns null if no verdict is cached. The caller must check the verdict's age.
  const Verdict* find(const std::string& key) const {
    for (const Half* half : {&newer_, &older_}) {
      if (const auto found = half->find(key); found != half->end()) return &found->second;
    }
    return nullptr;
  }

  void put(const std::string& key, Verdict verdict) {
    const std::size_t bytes = (2 * sizeof(Half::value_type)) + key.size() + verdict.detail.size();
    if (!newer_.contains(key)) newer_bytes_ += bytes;
    if (newer_bytes_ > kMostBytes / 2) {
      older_ = std::exchange(newer_, {});
      newer_bytes_ = bytes;
    }
    newer_.insert_or_assign(key, std::move(verdict));
  }

 private:
  using Half = absl::flat_hash_map<std::string, Verdict>;

  Half newer_;
  Half older_;
  std::size_t newer_bytes_ = 0;
};

}  // namespace alicorn::access
