#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/time.h"
#include "http/server.h"

// Outside this file, certificates and keys are always PEM text.
namespace alicorn::certificates {

// A certificate authority, in the form that YuniKorn reads: an RSA key, in PKCS#1.
struct Authority {
  std::string certificate;
  std::string key;
  Instant starts;
  Instant expires;
};

// Returns nullopt unless the texts are a CA's certificate and its own RSA key, of at least 2048 bits.
std::optional<Authority> read_authority(std::string_view certificate, std::string_view key);

// Generating the RSA key takes seconds.
Authority make_authority(Instant now, Instant expires, unsigned key_bits = 4096);

enum class Usage : std::uint8_t { Server, ServerAndClient };

// Issues a certificate with a new key. Each host is a DNS name or an IP address.
http::TlsIdentity issue_certificate(const Authority& signer, std::span<const std::string> hosts, Instant now,
                                    Instant expires, Usage usage = Usage::Server);

}  // namespace alicorn::certificates
