#include "certificates/rotation.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace alicorn::certificates {
namespace {

constexpr Duration kLifetime = std::chrono::days(365);
constexpr Duration kRenewalLead = std::chrono::days(90);

bool ends_soon(Instant expires, Instant now) { return expires - now < kRenewalLead; }

}  // namespace

Authorities renew_authorities(const StoredAuthorities& stored, Instant now,
                              const std::function<Authority(Instant expires)>& make) {
  const auto lasts = [now](const std::optional<Authority>& one) { return one && !ends_soon(one->expires, now); };
  const auto& [first, second] = stored;
  return {lasts(first) ? *first : make(now + (lasts(second) ? kLifetime : kLifetime / 2)),
          lasts(second) ? *second : make(now + kLifetime)};
}

std::string bundle_of(const Authorities& authorities) {
  return authorities[0].certificate + authorities[1].certificate;
}

std::optional<http::TlsIdentity> ServerCertificate::renew(const Authorities& authorities,
                                                          const std::vector<std::string>& hosts, Instant now) {
  const Authority& signer = choose_signer(authorities, now);
  if (signer.certificate == signer_ && hosts == hosts_ && !ends_soon(expires_, now)) return std::nullopt;
  signer_ = signer.certificate;
  hosts_ = hosts;
  expires_ = now + kLifetime;
  return issue_certificate(signer, hosts, now, expires_, usage_);
}

// A new authority signs nothing until the API server trusts it. A webhook call that failed meanwhile would admit a pod
// unchecked.
const Authority& ServerCertificate::choose_signer(const Authorities& authorities, Instant now) const {
  return *std::ranges::max_element(authorities, {}, [&](const Authority& one) {
    const bool known = notice_ ? now - one.starts >= *notice_ : trusted_bundle_.contains(one.certificate);
    return std::pair(known, one.expires);
  });
}

}  // namespace alicorn::certificates
