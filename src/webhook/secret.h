#pragma once

#include <boost/json/object.hpp>
#include <string_view>

#include "webhook/certificates/rotation.h"

// The Secret that holds the authorities. YuniKorn's webhook has the same one, and each reads what the other wrote.
namespace alicorn::webhook {

constexpr std::string_view kSecretName = "admission-controller-secrets";

StoredAuthorities authorities_in(const boost::json::object& secret);

// Leaves alone all else, and an authority that is there already.
boost::json::object with_authorities(boost::json::object secret, const Authorities& authorities);

}  // namespace alicorn::webhook
