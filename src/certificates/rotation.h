#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "certificates/x509.h"

// The API server trusts two authorities that expire months apart, and servers use the later one. So the earlier one can
// be replaced while nobody depends on it.
namespace alicorn::certificates {

using Authorities = std::array<Authority, 2>;
using StoredAuthorities = std::array<std::optional<Authority>, 2>;  // Empty where one is missing or broken.

// Replaces those that are missing, or expire within 90 days, with one that `make` makes for the given end.
Authorities renew_authorities(const StoredAuthorities& stored, Instant now,
                              const std::function<Authority(Instant expires)>& make);

std::string bundle_of(const Authorities& authorities);

// Decides when one replica needs a new certificate, and who signs it.
class ServerCertificate {
 public:
  ServerCertificate() = default;
  // For clients that hear of a new authority on their own: while the other will do, it signs nothing for `notice`.
  ServerCertificate(Usage usage, Duration notice) : usage_(usage), notice_(notice) {}

  // The certificate to show from now on, unless the last one will do.
  std::optional<http::TlsIdentity> renew(const Authorities& authorities, const std::vector<std::string>& hosts,
                                         Instant now);

  // The API server has been told to trust these.
  void registered(const Authorities& authorities) { trusted_bundle_ = bundle_of(authorities); }

  // Makes the next renew() issue one.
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
