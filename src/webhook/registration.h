#pragma once

#include <array>
#include <boost/json/object.hpp>
#include <cstdint>
#include <string_view>

#include "kube/resource.h"
#include "webhook/address.h"

// The two objects that tell the API server to call us. They have YuniKorn's names, so each takes over the other's.
namespace alicorn::webhook {

enum class Registration : std::uint8_t { Mutating, Validating };

inline constexpr std::array kRegistrations = {Registration::Mutating, Registration::Validating};

kube::Resource resource_of(Registration registration);

// The object as it should be, given the present one, which is empty if there is none. Fields of which we have no
// opinion stay as they are: a selector, time-out or failure policy that an administrator or a cloud provider has set.
boost::json::object repaired(Registration registration, boost::json::object present, const Address& address,
                             std::string_view ca_bundle);

}  // namespace alicorn::webhook
