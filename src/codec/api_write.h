#pragma once

#include <boost/json/fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "codec/encode.h"
#include "model/effects.h"

// What the encoders have in common. Names of objects and namespaces are DNS names, which need no escaping in a path.
namespace alicorn::codec {

std::string pod_path(const PodSpec& pod);
std::string claims_path(std::string_view namespace_name);
std::string claim_path(const ResourceClaimSpec& claim);

// The metadata that makes a patch conditional on the pod's UID and version.
boost::json::object this_version_of(const PodSpec& pod);
// DeleteOptions that are conditional on the UID.
boost::json::object options_to_delete(std::string_view uid);
std::vector<std::string> finalizers_after(const ProtectClaim& protection);

ApiWrite post(std::string path, const boost::json::object& body);
ApiWrite merge_patch(std::string path, const boost::json::object& body);
ApiWrite merge_patch_of_text(std::string path, std::string body);
ApiWrite delete_with(std::string path, const boost::json::object& options);

}  // namespace alicorn::codec
