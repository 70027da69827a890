#include "codec/api_write.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <utility>

#include "base/object_key.h"

namespace alicorn::codec {

std::string pod_path(const PodSpec& pod) {
  return fmt::format("/api/v1/namespaces/{}/pods/{}", pod.namespace_name, pod.name);
}

std::string claims_path(std::string_view namespace_name) {
  return fmt::format("/apis/resource.k8s.io/v1/namespaces/{}/resourceclaims", namespace_name);
}

std::string claim_path(const ResourceClaimSpec& claim) {
  return fmt::format("{}/{}", claims_path(namespace_in(claim.key)), name_in(claim.key));
}

boost::json::object this_version_of(const PodSpec& pod) {
  return {{"uid", pod.uid}, {"resourceVersion", pod.resource_version}};
}

boost::json::object options_to_delete(std::string_view uid) {
  boost::json::object options = {{"apiVersion", "v1"}, {"kind", "DeleteOptions"}};
  options["preconditions"].emplace_object()["uid"] = uid;
  return options;
}

std::vector<std::string> finalizers_after(const ProtectClaim& protection) {
  std::vector<std::string> finalizers = protection.claim->finalizers;
  if (std::ranges::count(finalizers, kClaimFinalizer) == 0) finalizers.emplace_back(kClaimFinalizer);
  return finalizers;
}

ApiWrite post(std::string path, const boost::json::object& body) {
  return {.method = "POST",
          .path = std::move(path),
          .content_type = "application/json",
          .body = boost::json::serialize(body)};
}

ApiWrite merge_patch(std::string path, const boost::json::object& body) {
  return merge_patch_of_text(std::move(path), boost::json::serialize(body));
}

ApiWrite merge_patch_of_text(std::string path, std::string body) {
  return {.method = "PATCH",
          .path = std::move(path),
          .content_type = "application/merge-patch+json",
          .body = std::move(body)};
}

ApiWrite delete_with(std::string path, const boost::json::object& options) {
  return {.method = "DELETE",
          .path = std::move(path),
          .content_type = "application/json",
          .body = boost::json::serialize(options)};
}

}  // namespace alicorn::codec
