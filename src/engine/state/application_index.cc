#include "engine/state/application_index.h"

#include <fmt/core.h>

#include <functional>
#include <utility>

namespace alicorn::engine {
namespace {

Application* found_in(const auto& index, const ApplicationIdentity& identity) {
  const auto found = index.find(identity);
  return found == index.end() ? nullptr : *found;
}

}  // namespace

// A user's name could have any character, so it enters as a hash.
std::string id_with_suffix(const ApplicationIdentity& identity) {
  if (identity.user.empty()) return fmt::format("{}@{}", identity.id, identity.namespace_name);
  const std::string rest = fmt::format("{} {} {}", identity.namespace_name, identity.queue, identity.user);
  return fmt::format("{}-{:08x}", identity.id, static_cast<std::uint32_t>(std::hash<std::string>()(rest)));
}

Application* ApplicationIndex::with_id(const std::string& id) {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &found->second;
}

Application* ApplicationIndex::of(const ApplicationIdentity& identity) const { return found_in(ordinary_, identity); }

Application* ApplicationIndex::recovered(const ApplicationIdentity& identity) const {
  return found_in(recovered_, identity);
}

Application* ApplicationIndex::gang_of_any_user(const ApplicationIdentity& identity) const {
  const auto first = gangs_with_generated_ids_.lower_bound(identity.without_user());
  const bool matches =
      first != gangs_with_generated_ids_.end() && first->first.without_user() == identity.without_user();
  return matches ? first->second : nullptr;
}

std::string ApplicationIndex::unused_id(const ApplicationIdentity& identity,
                                        absl::FunctionRef<bool(const std::string&)> is_taken) {
  std::string id(identity.id);
  if (is_taken(id)) id = id_with_suffix(identity);
  while (is_taken(id)) id = fmt::format("{}-{}", id_with_suffix(identity), ++suffixes_made_);
  return id;
}

Application& ApplicationIndex::add(const PodSpecPtr& originator, std::unique_ptr<Gang> gang, bool is_recovered) {
  const ApplicationIdentity identity = ApplicationIdentity::of(*originator);
  const std::string id = unused_id(identity, [this](const std::string& wanted) { return by_id_.contains(wanted); });
  Application& application = by_id_[id];
  application.id = id;
  application.shared_id = id;
  application.shared_namespace = originator->namespace_name;
  application.originator = application.indexed_by = originator;
  application.gang = std::move(gang);
  ByIdentity& by_identity = is_recovered ? recovered_ : ordinary_;
  by_identity.erase(identity);
  by_identity.insert(&application);
  if (application.gang && originator->membership->shares_generated_id)
    gangs_with_generated_ids_[identity] = &application;
  return application;
}

void ApplicationIndex::erase(const Application& application) {
  const ApplicationIdentity identity = ApplicationIdentity::of(*application.originator);
  (recovered(identity) == &application ? recovered_ : ordinary_).erase(identity);
  if (application.gang) gangs_with_generated_ids_.erase(identity);
  by_id_.erase(by_id_.find(application.id));
}

}  // namespace alicorn::engine
