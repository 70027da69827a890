#include "constraints/devices/allocator.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>
#include <variant>

#include "constraints/rule.h"
#include "constraints/taints.h"

namespace alicorn::constraints {
namespace {

bool covers(const DeviceConstraint& constraint, std::string_view alternative) {
  return constraint.requests.empty() || names_alternative(constraint.requests, alternative);
}

bool tolerates_taints(const DeviceAlternative& request, const DeviceSpec& device) {
  return std::ranges::all_of(device.taints, [&](const Taint& taint) { return tolerates(request.tolerations, taint); });
}

const DeviceAttribute* attribute_for(const DeviceConstraint& constraint, const Device& device) {
  const DeviceAttribute* value = find_value(device.spec->attributes, constraint.attribute);
  return value == nullptr || std::holds_alternative<std::monostate>(*value) ? nullptr : value;
}

// What a node's devices are to one request, whether or not they are in use.
struct Suitability {
  std::size_t matching = 0;
  std::size_t tolerated = 0;  // Of those.
  bool has_unusable_pool = false;
  bool met_error = false;
  bool lacks_attribute = false;  // On a device that the selectors select.

  // Unset if the request could be served once the node is idle.
  std::optional<Reason> refusal_of(const DeviceAlternative& request) const {
    const std::size_t count =
        request.takes_all ? std::max<std::size_t>(matching, 1) : static_cast<std::size_t>(request.count);
    if (!request.takes_all && matching >= count) return refuse_if(tolerated < count, Reason::DevicesTainted);
    if (has_unusable_pool) return Reason::DevicePoolUnusable;
    if (met_error) return Reason::DeviceSelectorError;
    if (matching < count || lacks_attribute) return Reason::NoMatchingDevices;
    if (count > kMostDevicesInClaim) return Reason::TooManyDevices;
    return refuse_if(tolerated < count, Reason::DevicesTainted);
  }
};

void add_new(const std::vector<Requirement>& requirements, std::vector<Requirement>& all) {
  for (const Requirement& requirement : requirements) {
    if (std::ranges::count(all, requirement) == 0) all.push_back(requirement);
  }
}

}  // namespace

std::expected<DevicePicks, Reason> Allocator::run(std::span<const Requests> claims, std::uint64_t most_steps,
                                                  const Accepts& accepts) {
  accepts_ = &accepts;
  most_steps_ = most_steps;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (claims[i]) add_claim(i, claims[i]);
  }
  if (const std::optional<Reason> reason = refusal_by_offers()) return std::unexpected(*reason);
  if (serve(0)) return std::move(picks_);
  return std::unexpected(steps_ > most_steps_ ? Reason::DeviceSearchTooLong : Reason::NoDevices);
}

void Allocator::add_claim(std::size_t index, const Requests& claim) {
  const std::size_t first_match = matches_.size();
  for (const DeviceConstraint& constraint : claim->constraints) matches_.push_back({.constraint = &constraint});
  for (std::size_t r = 0; r < claim->requests.size(); ++r) {
    Request& request = requests_.emplace_back(Request{.claim = index});
    for (std::size_t a = 0; a < claim->requests[r].size(); ++a) {
      Alternative alternative{.spec = &claim->requests[r][a], .selectors = claim.attached()[r][a]};
      for (std::size_t m = first_match; m < matches_.size(); ++m) {
        if (covers(*matches_[m].constraint, alternative.spec->name)) alternative.matches.push_back(m);
      }
      request.alternatives.push_back(std::move(alternative));
    }
  }
}

// It runs before the first pick, since what a pick takes may be given back.
void Allocator::find_offers(Alternative& alternative) {
  const DeviceAlternative& request = *alternative.spec;
  const DeviceClass& device_class = *classes_.find(request.device_class);
  std::vector<Offer>& offers = alternative.offers;
  Suitability node{.has_unusable_pool = node_.has_unusable_pool};
  for (const Device* device : node_.devices) {
    const Verdict verdict =
        device->is_usable ? classes_.selects(device_class, alternative.selectors, *device) : Verdict::NotSelected;
    node.met_error |= verdict == Verdict::Error;
    if (verdict != Verdict::Selected) continue;
    const bool is_full = !request.takes_all && !request.admin_access && room_.is_full_for(request, *device);
    std::optional<DeviceLoad> load = is_full ? std::nullopt : load_for(request, *device->spec);
    if (!is_full && !load) continue;
    const auto lacks = [&](std::size_t match) {
      return attribute_for(*matches_[match].constraint, *device) == nullptr;
    };
    if (std::ranges::any_of(alternative.matches, lacks)) {
      node.lacks_attribute = true;
      continue;
    }
    ++node.matching;
    if (!tolerates_taints(request, *device->spec)) continue;
    ++node.tolerated;
    if (load && (request.admin_access || room_.fits(*device, *load)))
      offers.push_back({.device = device, .load = *std::move(load)});
  }
  devices_seen_ += node_.devices.size();
  const std::optional<Reason> refusal = node.refusal_of(request);
  alternative.refusal = refusal.value_or(Reason::NoDevices);
  alternative.count =
      request.takes_all ? node.matching : static_cast<std::size_t>(std::max<std::int64_t>(request.count, 1));
  if (refusal) alternative.count = offers.size() + 1;
  if (!node_.has_partial_devices || request.takes_all) return;

  std::vector<std::pair<double, Offer>> ranked;
  ranked.reserve(offers.size());
  for (Offer& offer : offers) ranked.emplace_back(room_.fullness_of(*offer.device), std::move(offer));
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Offer>::first);
  for (std::size_t i = 0; i < offers.size(); ++i) offers[i] = std::move(ranked[i].second);
}

// Most nodes that cannot serve the claims fail here, before the search can try every way to find that out.
std::optional<Reason> Allocator::refusal_by_offers() {
  absl::flat_hash_set<const Device*> offered;
  std::size_t wanted = 0;
  for (Request& request : requests_) {
    std::size_t least = std::numeric_limits<std::size_t>::max();
    bool can_be_served = false;
    for (Alternative& alternative : request.alternatives) {
      find_offers(alternative);
      const std::vector<Offer>& offers = alternative.offers;
      if (offers.size() < alternative.count) continue;
      can_be_served = true;
      const auto is_share = [](const Offer& offer) { return offer.load.shares != 0; };
      least = std::min(least,
                       alternative.spec->admin_access || std::ranges::any_of(offers, is_share) ? 0 : alternative.count);
      if (requests_.size() == 1) continue;
      for (const Offer& offer : offers) offered.insert(offer.device);
    }
    if (!can_be_served) return std::ranges::min_element(request.alternatives, {}, &Alternative::refusal)->refusal;
    wanted += least;
  }
  return refuse_if(requests_.size() > 1 && wanted > offered.size(), Reason::NoDevices);
}

bool Allocator::serve(std::size_t request) {
  if (request == requests_.size()) {
    was_refused_ = *accepts_ && !(*accepts_)(picks_);
    return !was_refused_;
  }
  const auto& [claim, alternatives] = requests_[request];
  const auto in_claim = static_cast<std::size_t>(std::ranges::count(picks_, claim, &DevicePick::claim));
  for (std::size_t i = 0; i < alternatives.size() && steps_ <= most_steps_; ++i) {
    const std::size_t count = alternatives[i].count;
    if (count > alternatives[i].offers.size() || in_claim + count > kMostDevicesInClaim) continue;
    was_refused_ = false;
    if (pick(request, i, 0, count)) return true;
  }
  return false;
}

bool Allocator::pick(std::size_t request, std::size_t alternative, std::size_t from, std::size_t wanted) {
  if (wanted == 0) return serve(request + 1);
  const std::size_t claim = requests_[request].claim;
  const Alternative& chosen = requests_[request].alternatives[alternative];
  const std::vector<Offer>& offers = chosen.offers;
  // The first pick must leave enough after it. So the offers are counted from the end, up to the last that could.
  std::size_t end = offers.size();
  for (std::size_t after = 0; after + 1 < wanted; after += can_take(claim, chosen, offers[end]) ? 1 : 0) {
    if (end == from) return false;
    --end;
  }
  for (std::size_t i = from; i < end && !gives_up(); ++i) {
    if (!can_take(claim, chosen, offers[i])) continue;
    take({.claim = claim,
          .alternative = alternative,
          .request = chosen.spec,
          .device = offers[i].device,
          .load = offers[i].load},
         chosen);
    if ((!has_backtracked_ || leaves_enough_after(request)) && pick(request, alternative, i + 1, wanted - 1))
      return true;
    has_backtracked_ = true;
    take_back(chosen);
    if (!leaves_enough_after(request)) break;
  }
  return false;
}

// Without this look ahead, a pick that a later request needs is taken back only after every order of those in between.
bool Allocator::leaves_enough_after(std::size_t request) {
  return std::ranges::all_of(std::span(requests_).subspan(request + 1), [&](const Request& later) {
    return std::ranges::any_of(later.alternatives, [&](const Alternative& alternative) {
      std::size_t wanted = alternative.count;
      for (auto offer = alternative.offers.begin(); offer != alternative.offers.end() && wanted != 0; ++offer)
        wanted -= can_take(later.claim, alternative, *offer) ? 1 : 0;
      return wanted == 0;
    });
  });
}

bool Allocator::can_take(std::size_t claim, const Alternative& alternative, const Offer& offer) {
  steps_ += 1 + alternative.matches.size();
  const auto holds = [&](std::size_t index) {
    const auto& [constraint, values] = matches_[index];
    const DeviceAttribute* value = attribute_for(*constraint, *offer.device);
    if (!constraint->distinct) return values.empty() || *values.front() == *value;
    return std::ranges::none_of(values, [&](const DeviceAttribute* other) { return *other == *value; });
  };
  // Admin access takes nothing, but still no claim has a whole device twice.
  const auto repeats = [&](const DevicePick& other) { return other.claim == claim && other.device == offer.device; };
  return std::ranges::all_of(alternative.matches, holds) &&
         (offer.load.shares != 0 || std::ranges::none_of(picks_, repeats)) &&
         (alternative.spec->admin_access || picks_.empty() || room_.fits(*offer.device, offer.load));
}

void Allocator::take(DevicePick pick, const Alternative& alternative) {
  for (const std::size_t index : alternative.matches) {
    auto& [constraint, values] = matches_[index];
    values.push_back(attribute_for(*constraint, *pick.device));
  }
  if (!pick.request->admin_access) room_.take(*pick.device, pick.load, 1);
  picks_.push_back(std::move(pick));
}

void Allocator::take_back(const Alternative& alternative) {
  for (const std::size_t index : alternative.matches) matches_[index].values.pop_back();
  if (!picks_.back().request->admin_access) room_.take(*picks_.back().device, picks_.back().load, -1);
  picks_.pop_back();
}

DeviceAllocation allocation_of(const DevicePicks& picks, std::size_t first, std::size_t last) {
  DeviceAllocation allocation;
  NodeSelectorTerm joined;
  const std::string* own_node = nullptr;
  for (const DevicePick& pick : picks) {
    if (pick.claim < first || pick.claim >= last) continue;
    const DeviceSpec& device = *pick.device->spec;
    AllocatedDevice& result =
        allocation.devices.emplace_back(AllocatedDevice{.request = pick.request->name,
                                                        .device_class = pick.request->device_class,
                                                        .device = *pick.device->state,
                                                        .admin_access = pick.request->admin_access,
                                                        .is_share = pick.load.shares != 0});
    for (const auto& [name, capacity] : device.capacity) {
      if (result.is_share) result.consumed[name] = saturated(pick.load.consumed_of(name));
    }
    if (!device.nodes.name.empty()) own_node = &device.nodes.name;
    if (!device.nodes.selector) continue;
    add_new(device.nodes.selector->labels, joined.labels);
    add_new(device.nodes.selector->fields, joined.fields);
  }
  if (own_node != nullptr) joined = {.fields = {{.key = "metadata.name", .values = {*own_node}}}};
  if (joined != NodeSelectorTerm()) allocation.nodes = std::vector{std::move(joined)};
  return allocation;
}

}  // namespace alicorn::constraints
