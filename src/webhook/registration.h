#pragma once

#include <array>
#include <boost/json/object.hpp>
#include <cstdint>
#include <string_view>

#include "config/admission_settings.h"
#include "kube/resource.h"
#include "webhook/address.h"

// The two objects that tell the API server to call us. They have YuniKorn's names, so Alicorn and YuniKorn take over
// each other's registrations.
namespace alicorn::webhook {

enum class Registration : std::uint8_t { Mutating, Validating };

inline constexpr std::array kRegistrations = {Registration::Mutating, Registration::Validating};

kube::Resource resource_of(Registration registration);

// Whether the stored object shows that the API server keeps matchConditions. Before 1.28 it drops them silently.
bool keeps_match_conditions(const boost::json::object& validating);

// Returns the desired object, given the present one, which is empty if there is none. Fields of which we have no
// opinion stay as they are: a selector, condition, time-out or failure policy that an administrator or a cloud provider
// has set.
//
// Without its condition, the hook that fails closed would stop every pod. So it is wanted only if the present object
// keeps conditions, and a new registration takes two writes.
boost::json::object repaired(Registration registration, boost::json::object present, const Address& address,
                             const AdmissionSettings& settings, std::string_view ca_bundle);

}  // namespace alicorn::webhook
