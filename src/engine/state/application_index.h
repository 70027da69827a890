#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>
#include <absl/functional/function_ref.h>
#include <absl/hash/hash.h>

#include <cstdint>
#include <string>

#include "engine/state/application.h"
#include "model/application_identity.h"

namespace alicorn::engine {

// For when another application has the plain ID. It is the same in every replica and after a restart.
std::string id_with_suffix(const ApplicationIdentity& identity);

// Owns the live applications, and finds them by the ID that people see or by what their pods say.
class ApplicationIndex {
 public:
  Application* with_id(const std::string& id);
  // The one that pods join, and the one in the recovery queue, which has only pods that were found running.
  Application* of(const ApplicationIdentity& identity) const;
  Application* recovered(const ApplicationIdentity& identity) const;
  // A gang with a generated ID, whichever user's it is.
  Application* gang_of_any_user(const ApplicationIdentity& identity) const;

  // The ID that the pods give or, if that is taken, the same with a suffix.
  std::string unused_id(const ApplicationIdentity& identity, absl::FunctionRef<bool(const std::string&)> is_taken);

  // The new application gets an ID, its first pod and its gang.
  Application& add(const PodSpecPtr& originator, std::unique_ptr<Gang> gang, bool is_recovered);
  void erase(const Application& application);

  auto begin() { return by_id_.begin(); }
  auto end() { return by_id_.end(); }
  auto begin() const { return by_id_.begin(); }
  auto end() const { return by_id_.end(); }
  std::size_t size() const { return by_id_.size(); }

 private:
  // Hashes and compares applications as their identities.
  struct AsIdentity {
    using is_transparent = void;
    static ApplicationIdentity of(const ApplicationIdentity& identity) { return identity; }
    static ApplicationIdentity of(const Application* application) {
      return ApplicationIdentity::of(*application->indexed_by);
    }
    std::size_t operator()(const auto& key) const { return absl::HashOf(of(key)); }
    bool operator()(const auto& a, const auto& b) const { return of(a) == of(b); }
  };
  using ByIdentity = absl::flat_hash_set<Application*, AsIdentity, AsIdentity>;

  absl::node_hash_map<std::string, Application> by_id_;
  ByIdentity ordinary_;
  ByIdentity recovered_;
  absl::btree_map<ApplicationIdentity, Application*> gangs_with_generated_ids_;
  std::uint64_t suffixes_made_ = 0;
};

}  // namespace alicorn::engine
