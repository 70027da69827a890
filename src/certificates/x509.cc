#include "certificates/x509.h"

#include <openssl/bio.h>
#include <openssl/bn.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <memory>
#include <type_traits>

#include "base/check.h"

namespace alicorn::certificates {
namespace {

template <typename Object, auto Free>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(Free), Free>>;
using Bio = Owned<BIO, BIO_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Certificate = Owned<X509, X509_free>;

constexpr Duration kClockSkew = std::chrono::minutes(5);
constexpr int kFewestKeyBits = 2048;
constexpr int kSerialBits = 127;
constexpr std::size_t kLongestCommonName = 64;

// With valid arguments, OpenSSL fails only for lack of memory or randomness.
void must(bool succeeded) { check(succeeded, "OpenSSL could not make a certificate"); }

template <typename Result, typename Read>
Result from_pem(std::string_view text, Read read) {
  const Bio source(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
  const auto no_password = [](char*, int, int, void*) { return -1; };  // OpenSSL would otherwise prompt for one.
  return Result(source ? read(source.get(), nullptr, no_password, nullptr) : nullptr);
}

template <typename Write>
std::string written_by(Write write) {
  const Bio sink(BIO_new(BIO_s_mem()));
  must(sink && write(sink.get()) == 1);
  BUF_MEM* memory = nullptr;
  BIO_get_mem_ptr(sink.get(), &memory);
  return {memory->data, memory->length};
}

std::string to_pem(const X509& certificate) {
  return written_by([&](BIO* sink) { return PEM_write_bio_X509(sink, &certificate); });
}

std::string to_pem(const EVP_PKEY& key) {
  return written_by([&](BIO* sink) {
    return PEM_write_bio_PrivateKey_traditional(sink, &key, nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::time_t seconds_of(Instant time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

Instant instant_of(const ASN1_TIME* time) {
  std::tm fields = {};
  ASN1_TIME_to_tm(time, &fields);
  // A certificate may last until the year 9999, which an Instant cannot hold.
  return Instant(std::chrono::seconds(std::clamp<std::time_t>(timegm(&fields), 0, seconds_of(kNever))));
}

Authority authority_of(const X509& certificate, const EVP_PKEY& key) {
  return {.certificate = to_pem(certificate),
          .key = to_pem(key),
          .starts = instant_of(X509_get0_notBefore(&certificate)),
          .expires = instant_of(X509_get0_notAfter(&certificate))};
}

void add_to_subject(X509& certificate, const char* field, std::string_view value) {
  must(X509_NAME_add_entry_by_txt(X509_get_subject_name(&certificate), field, MBSTRING_UTF8,
                                  reinterpret_cast<const unsigned char*>(value.data()), static_cast<int>(value.size()),
                                  -1, 0) == 1);
}

void add_extension(X509& certificate, X509& issuer, int id, const char* value) {
  X509V3_CTX context = {};
  X509V3_set_ctx(&context, &issuer, &certificate, nullptr, nullptr, 0);
  const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(X509V3_EXT_conf_nid(nullptr, &context, id, value));
  must(extension && X509_add_ext(&certificate, extension.get(), -1) == 1);
}

void add_hosts(X509& certificate, std::span<const std::string> hosts) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(GENERAL_NAMES_new());
  for (const std::string& host : hosts) {
    const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> address(a2i_IPADDRESS(host.c_str()));
    GENERAL_NAME* name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, address ? GEN_IPADD : GEN_DNS, host.c_str(), 0);
    must(name != nullptr && sk_GENERAL_NAME_push(names.get(), name) > 0);
  }
  must(X509_add1_ext_i2d(&certificate, NID_subject_alt_name, names.get(), 0, X509V3_ADD_DEFAULT) == 1);
}

Certificate start_certificate(const Key& key, Instant now, Instant expires) {
  Certificate certificate(X509_new());
  const Owned<BIGNUM, BN_free> serial(BN_new());
  must(key && certificate && serial);
  must(X509_set_version(certificate.get(), X509_VERSION_3) == 1);
  must(BN_rand(serial.get(), kSerialBits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1);
  must(BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate.get())) != nullptr);
  must(ASN1_TIME_set(X509_getm_notBefore(certificate.get()), seconds_of(now - kClockSkew)) != nullptr);
  must(ASN1_TIME_set(X509_getm_notAfter(certificate.get()), seconds_of(expires)) != nullptr);
  must(X509_set_pubkey(certificate.get(), key.get()) == 1);
  add_to_subject(*certificate, "O", "yunikorn.apache.org");
  return certificate;
}

void sign(X509& certificate, const X509& issuer, EVP_PKEY& issuer_key) {
  must(X509_set_issuer_name(&certificate, X509_get_subject_name(&issuer)) == 1);
  must(X509_sign(&certificate, &issuer_key, EVP_sha256()) > 0);
}

}  // namespace

std::optional<Authority> read_authority(std::string_view certificate, std::string_view key) {
  const auto read_certificate = from_pem<Certificate>(certificate, PEM_read_bio_X509);
  const auto read_key = from_pem<Key>(key, PEM_read_bio_PrivateKey);
  const bool valid = read_certificate && read_key && X509_check_ca(read_certificate.get()) == 1 &&
                     EVP_PKEY_get_base_id(read_key.get()) == EVP_PKEY_RSA &&
                     EVP_PKEY_get_bits(read_key.get()) >= kFewestKeyBits &&
                     X509_check_private_key(read_certificate.get(), read_key.get()) == 1;
  return valid ? std::optional(authority_of(*read_certificate, *read_key)) : std::nullopt;
}

Authority make_authority(Instant now, Instant expires, unsigned key_bits) {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", std::size_t{key_bits}));
  const Certificate certificate = start_certificate(key, now, expires);
  add_extension(*certificate, *certificate, NID_basic_constraints, "critical,CA:TRUE");
  add_extension(*certificate, *certificate, NID_key_usage, "critical,digitalSignature,keyCertSign");
  add_extension(*certificate, *certificate, NID_subject_key_identifier, "hash");
  sign(*certificate, *certificate, *key);
  return authority_of(*certificate, *key);
}

http::TlsIdentity issue_certificate(const Authority& signer, std::span<const std::string> hosts, Instant now,
                                    Instant expires, Usage usage) {
  const auto issuer = from_pem<Certificate>(signer.certificate, PEM_read_bio_X509);
  const auto issuer_key = from_pem<Key>(signer.key, PEM_read_bio_PrivateKey);
  must(issuer && issuer_key && !hosts.empty());
  // This key is never stored, so it need not be RSA. The API server opens many connections in a burst of pods, and an
  // elliptic curve makes their handshakes cheap.
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate certificate = start_certificate(key, now, expires);
  add_to_subject(*certificate, "CN", std::string_view(hosts.front()).substr(0, kLongestCommonName));
  add_hosts(*certificate, hosts);
  add_extension(*certificate, *issuer, NID_key_usage, "critical,digitalSignature");
  add_extension(*certificate, *issuer, NID_ext_key_usage,
                usage == Usage::Server ? "serverAuth" : "serverAuth,clientAuth");
  // Both authorities have the same name, so only the key identifier tells them apart.
  if (X509_get0_subject_key_id(issuer.get()) != nullptr) {
    add_extension(*certificate, *issuer, NID_authority_key_identifier, "keyid");
  }
  sign(*certificate, *issuer, *issuer_key);
  return {.certificate = to_pem(*certificate), .key = to_pem(*key)};
}

}  // namespace alicorn::certificates
