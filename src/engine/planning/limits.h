#pragma once

#include <absl/functional/function_ref.h>

#include <optional>

#include "engine/queueing/refusal.h"
#include "engine/queueing/unit.h"

// The limits of queues, users and groups: on running applications, and on resources.
namespace alicorn::engine {

// Whether a hold counts against the unit that asks.
using HoldBinds = absl::FunctionRef<bool(const Nomination&)>;

// The first limit that keeps a unit of this size from starting.
std::optional<Refusal> limit_refusal(const Application& application, const Resources& size, HoldBinds binds);

// The same, with the holds that bind the unit when it starts.
std::optional<Refusal> limit_refusal(const Unit& unit);

// What people are told: a limit that the unit alone is over matters more than one that waiting would clear.
std::optional<Refusal> limit_to_report(const Unit& unit);

// Only the limits on running applications, and with no regard for holds. The second asks whatever the state.
std::optional<Refusal> slot_refusal(const Application& application);
std::optional<Refusal> first_without_free_slot(const Application& application);

// Only the limits on resources, with another measure of what each quota has in use.
using Load = absl::FunctionRef<Total(const QuotaUsage&, const ResourceName&)>;
std::optional<Refusal> quota_refusal(const Application& application, const Resources& size, Load load);
// Each hold that binds counts whole here, whatever its planned start.
std::optional<Refusal> quota_refusal(const Application& application, const Resources& size, Load load, HoldBinds binds);
// Whether the unit lacks only quota that borrowers have.
bool fits_quota_but_for_borrowers(const Unit& unit);

}  // namespace alicorn::engine
