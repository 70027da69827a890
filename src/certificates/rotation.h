#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "certificates/x509.h"

// The API server trusts two authorities that expire months apart, and servers use the one that expires later. So the
// other one can be replaced while nobody depends on it.
namespace alicorn::certificates {

using Authorities = std::array<Authority, 2>;
using StoredAuthorities = std::array<std::optional<Authority>, 2>;  // A missing or broken authority is nullopt.

// Replaces each authority that is missing, or expires within 90 days, with a new one from `make`.
Authorities renew_authorities(const StoredAuthorities& stored, Instant now,
                              const std::function<Authority(Instant expires)>& make);

std::string bundle_of(const Authorities& authorities);

// Decides when one replica needs a new certificate, and who signs it.
class ServerCertificate {
 public:
  ServerCertificate() = default;
  // For servers whose clients pick up a new authority on their own. A new authority signs nothing for `notice`, as long
  // as the other one is usable.
  ServerCertificate(Usage usage, Duration notice) : usage_(usage), notice_(notice) {}

  // Returns a new certificate to present, or nullopt if the last one is still good.
  std::optional<http::TlsIdentity> renew(const Authorities& authorities, const std::vector<std::string>& hosts,
                                         Instant now);

  // Notes that the API server has been told to trust these authorities.
  void registered(const Authorities& authorities) { trusted_bundle_ = bundle_of(authorities); }

  // Makes the next renew() issue a new certificate.
  void discard() { signer_.clear(); }

 private:
  const Authority& choose_signer(const Authorities& authorities, Instant now) const;

  Usage usage_ = Usage::Server;
  std::optional<Duration> notice_;
  std::string trusted_bundle_;
  std::string signer_;
  std::vector<std::string> hosts_;
  Instant expires_;
};

}  // namespace alicorn::certificates
