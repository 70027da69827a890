#include "access/tls_reconciler.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <array>
#include <boost/json/serialize.hpp>
#include <chrono>
#include <utility>

#include "access/aggregated_api.h"
#include "certificates/secret.h"
#include "json/document.h"
#include "kube/json_fields.h"

namespace alicorn::access {
namespace {

// Prometheus and other clients reload the authorities from the Secret at their own pace, so a new authority signs
// nothing for this long.
constexpr Duration kNoticeOfNewAuthority = std::chrono::days(30);

kube::Resource api_service() {
  return {.group = "apiregistration.k8s.io", .plural = "apiservices", .name = std::string(kApiServiceName)};
}

std::expected<FrontProxy, kube::SyncError> read_front_proxy(const kube::ObjectStore& store) {
  const auto config_map = store.find(
      {.plural = "configmaps", .namespace_name = "kube-system", .name = "extension-apiserver-authentication"});
  if (!config_map) return std::unexpected(config_map.error());
  const JsonDocument data(boost::json::serialize(*config_map));
  FrontProxy proxy = {.authorities = data["data"]["requestheader-client-ca-file"].string(),
                      .vouches_for_uid = data["data"]["requestheader-uid-headers"].text().contains("X-Remote-Uid")};
  const std::string_view names = data["data"]["requestheader-allowed-names"].text();
  if (names.empty() || names == "null") return proxy;

  const JsonDocument allowed(names);
  // A list that cannot be read must not mean "any name".
  if (!allowed.root().is_array_of_texts()) return FrontProxy();
  proxy.allowed_names = allowed.root().strings();
  return proxy;
}

}  // namespace

TlsReconciler::TlsReconciler(std::string namespace_name, Install install)
    : namespace_name_(std::move(namespace_name)),
      install_(std::move(install)),
      certificate_(certificates::Usage::ServerAndClient, kNoticeOfNewAuthority),
      trust_{.server_name = fmt::format("alicorn-api.{}.svc", namespace_name_)} {}

TlsReconciler::Outcome TlsReconciler::run(const kube::ObjectStore& store) {
  // The APIService is read before the Secret. If another replica then rotates the Secret and registers the result, our
  // write conflicts, and cannot bring the old authorities back.
  auto registered = store.find(api_service());
  const Instant now = std::chrono::system_clock::now();
  const auto authorities = certificates::reconcile_authorities(
      store, {.plural = "secrets", .namespace_name = namespace_name_, .name = "alicorn-api-authorities"}, now,
      "ca.crt");
  if (!authorities) return std::unexpected(authorities.error());

  // Tokens and forwarding work without the APIService and the front proxy's ConfigMap, so errors about those two are
  // returned only after the certificate is installed.
  const auto front_proxy = read_front_proxy(store);
  if (Outcome installed = install_if_changed(*authorities, front_proxy.value_or(trust_.front_proxy), now); !installed) {
    return installed;
  }
  if (!registered) return std::unexpected(registered.error());
  if (!front_proxy) return std::unexpected(front_proxy.error());
  return reconcile_api_service(store, *std::move(registered));
}

TlsReconciler::Outcome TlsReconciler::install_if_changed(const certificates::Authorities& authorities,
                                                         FrontProxy front_proxy, Instant now) {
  const std::array hosts = {trust_.server_name, trust_.server_name + ".cluster.local",
                            "alicorn-api." + namespace_name_};
  const auto identity = certificate_.renew(authorities, {hosts.begin(), hosts.end()}, now);
  std::string bundle = certificates::bundle_of(authorities);
  if (!identity && bundle == trust_.own_authorities && front_proxy == trust_.front_proxy) return {};

  if (identity) trust_.identity = *identity;
  trust_.own_authorities = std::move(bundle);
  trust_.front_proxy = std::move(front_proxy);
  Outcome installed = install_(trust_);
  if (!installed) certificate_.discard();
  return installed;
}

TlsReconciler::Outcome TlsReconciler::reconcile_api_service(const kube::ObjectStore& store,
                                                            boost::json::object present) const {
  const JsonDocument read(boost::json::serialize(present));
  // A missing APIService means that the feature is off. One that points to another namespace is another installation's.
  if (read["spec"]["service"]["namespace"].text() != namespace_name_) return {};

  const std::string bundle = absl::Base64Escape(trust_.own_authorities);
  if (read["spec"]["caBundle"].text() != bundle) {
    kube::object_at(present, "spec")["caBundle"] = bundle;
    if (const auto stored = store.update(api_service(), present); !stored) return std::unexpected(stored.error());
    spdlog::info("Updated the caBundle of the APIService {}.", kApiServiceName);
  }
  if (!trust_.front_proxy.authorities.empty()) return {};
  return std::unexpected(kube::SyncError{
      .message = "The API server publishes no requestheader-client-ca-file, so no user can come through "
                 "the APIService. Configure its aggregation layer."});
}

}  // namespace alicorn::access
