#include <gtest/gtest.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "certificates/rotation.h"
#include "certificates/x509.h"

namespace alicorn::certificates {
namespace {

using std::chrono::days;
using std::chrono::minutes;

constexpr Instant kToday{days(20'000)};
const std::vector<std::string> kHosts = {"webhook.yunikorn.svc", "127.0.0.1"};

Authority authority_until(Instant expires) { return make_authority(kToday, expires, 2048); }

// Whether a client that trusts `authorities` accepts the certificate of `host`.
bool verifies(const std::string& certificate, const std::vector<Authority>& authorities, Instant now,
              const std::string& host = kHosts[0]) {
  const auto read = [](const std::string& text) {
    const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_mem_buf(text.c_str(), -1), BIO_free);
    return std::shared_ptr<X509>(PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr), X509_free);
  };
  const std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
  for (const Authority& one : authorities) X509_STORE_add_cert(store.get(), read(one.certificate).get());
  X509_VERIFY_PARAM* terms = X509_STORE_get0_param(store.get());
  X509_VERIFY_PARAM_set_time(terms, std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count());
  X509_VERIFY_PARAM_set_purpose(terms, X509_PURPOSE_SSL_SERVER);
  if (X509_VERIFY_PARAM_set1_ip_asc(terms, host.c_str()) != 1) X509_VERIFY_PARAM_set1_host(terms, host.c_str(), 0);
  const auto leaf = read(certificate);
  const std::shared_ptr<X509_STORE_CTX> context(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  X509_STORE_CTX_init(context.get(), store.get(), leaf.get(), nullptr);
  return X509_verify_cert(context.get()) == 1;
}

TEST(X509, ACertificateHoldsForItsHostsItsSignerAndItsTime) {
  const Authority signer = authority_until(kToday + days(365));
  const Authority other = authority_until(kToday + days(365));
  const std::string issued = issue_certificate(signer, kHosts, kToday, kToday + days(10)).certificate;
  EXPECT_TRUE(verifies(issued, {other, signer}, kToday));
  EXPECT_TRUE(verifies(issued, {signer}, kToday - minutes(4), "127.0.0.1"));
  EXPECT_FALSE(verifies(issued, {other}, kToday));
  EXPECT_FALSE(verifies(issued, {signer}, kToday, "other.yunikorn.svc"));
  EXPECT_FALSE(verifies(issued, {signer}, kToday - minutes(6)));
  EXPECT_FALSE(verifies(issued, {signer}, kToday + days(11)));

  const std::vector<std::string> longest = {std::string(63, 's') + "." + std::string(63, 'n') + ".svc"};
  const std::string for_longest = issue_certificate(signer, longest, kToday, kToday + days(1)).certificate;
  EXPECT_TRUE(verifies(for_longest, {signer}, kToday, longest[0]));
}

TEST(X509, OnlyASoundAuthorityIsRead) {
  const Authority sound = authority_until(kToday + days(1));
  const Authority weak = make_authority(kToday, kToday + days(1), 1024);
  const http::TlsIdentity leaf = issue_certificate(sound, kHosts, kToday, kToday + days(1));
  EXPECT_TRUE(sound.key.starts_with("-----BEGIN RSA PRIVATE KEY-----"));
  EXPECT_EQ(read_authority(sound.certificate, sound.key).value().expires, kToday + days(1));
  EXPECT_FALSE(read_authority("", ""));
  EXPECT_FALSE(read_authority(sound.certificate.substr(0, 200), sound.key));
  EXPECT_FALSE(read_authority(sound.certificate, authority_until(kToday).key));
  EXPECT_FALSE(read_authority(weak.certificate, weak.key));
  EXPECT_FALSE(read_authority(leaf.certificate, leaf.key));
}

TEST(X509, TheServerTakesACertificateOnlyWithItsOwnKey) {
  const Authority signer = authority_until(kToday + days(1));
  const http::TlsIdentity first = issue_certificate(signer, kHosts, kToday, signer.expires);
  const http::TlsIdentity second = issue_certificate(signer, kHosts, kToday, signer.expires);
  const auto server = http::Server::start({.host = "127.0.0.1"}, {}, {.tls = first}).value();
  EXPECT_TRUE(server->url().starts_with("https://"));
  EXPECT_TRUE(server->set_certificate(second, {}));
  EXPECT_FALSE(server->set_certificate({.certificate = second.certificate, .key = first.key}, {}));
  EXPECT_FALSE(http::Server::start({.host = "127.0.0.1"}, {}, {.tls = http::TlsIdentity{"no", "no"}}));
}

TEST(Rotation, ReplacesWhatIsMissingOrEndsWithinNinetyDays) {
  using Left = std::array<int, 2>;  // In days. With none it is missing.
  const auto ending = [](Instant expires) { return Authority{.expires = expires}; };
  for (const auto& [before, after] : {std::pair<Left, Left>{{0, 0}, {182, 365}},
                                      {{90, 300}, {90, 300}},
                                      {{89, 300}, {365, 300}},
                                      {{200, -1}, {200, 365}},
                                      {{10, 20}, {182, 365}}}) {
    StoredAuthorities stored;
    for (std::size_t i = 0; i < 2; ++i) {
      if (before[i] != 0) stored[i] = ending(kToday + days(before[i]));
    }
    const Authorities renewed = renew_authorities(stored, kToday, ending);
    for (std::size_t i = 0; i < 2; ++i) EXPECT_EQ((renewed[i].expires - kToday) / days(1), after[i]) << before[0];
  }
}

// The second replica is always one round behind, and the API server too.
TEST(Rotation, EveryReplicaStaysTrustedForYears) {
  Authorities stored = renew_authorities({}, kToday, authority_until);
  std::array<ServerCertificate, 2> replicas;
  std::array<std::string, 2> shown;
  int issued = 0;
  for (Instant now = kToday; now < kToday + days(800); now += days(10)) {
    const Authorities before = stored;
    stored = renew_authorities({stored[0], stored[1]}, now, authority_until);
    for (std::size_t i = 0; i < 2; ++i) {
      const Authorities& seen = i == 0 ? stored : before;
      if (const auto identity = replicas[i].renew(seen, kHosts, now)) {
        shown[i] = identity->certificate;
        ++issued;
      }
      replicas[i].registered(seen);
      ASSERT_TRUE(verifies(shown[i], {before[0], before[1]}, now)) << (now - kToday) / days(1);
      ASSERT_TRUE(verifies(shown[i], {stored[0], stored[1]}, now)) << (now - kToday) / days(1);
    }
  }
  EXPECT_EQ(issued, 2 * 6);  // At the start, and after each of five new authorities.
}

TEST(Rotation, ANewAuthoritySignsOnlyAfterItsNotice) {
  const Authority known = make_authority(kToday - days(200), kToday + days(165), 2048);
  const Authority fresh = authority_until(kToday + days(365));
  ServerCertificate server(Usage::ServerAndClient, days(30));
  EXPECT_TRUE(verifies(server.renew({fresh, known}, kHosts, kToday).value().certificate, {known}, kToday));
  EXPECT_FALSE(server.renew({fresh, known}, kHosts, kToday + days(29)));
  const Instant later = kToday + days(30);
  EXPECT_TRUE(verifies(server.renew({fresh, known}, kHosts, later).value().certificate, {fresh}, later));
}

TEST(Rotation, ACertificateIsReissuedOnlyForCause) {
  const Authority lasting = authority_until(kToday + days(3650));
  const Authorities authorities = {lasting, lasting};
  ServerCertificate certificate;
  EXPECT_TRUE(certificate.renew(authorities, kHosts, kToday));
  EXPECT_FALSE(certificate.renew(authorities, kHosts, kToday + days(270)));
  EXPECT_TRUE(certificate.renew(authorities, kHosts, kToday + days(280)));
  EXPECT_TRUE(certificate.renew(authorities, {"renamed"}, kToday + days(280)));
  certificate.discard();
  EXPECT_TRUE(certificate.renew(authorities, {"renamed"}, kToday + days(280)));
}

}  // namespace
}  // namespace alicorn::certificates
