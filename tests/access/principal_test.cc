#include "access/principal.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "access/verdict_cache.h"

namespace alicorn::access {
namespace {

// "unrestricted", "anonymous" or "refused".
std::string standing_of(std::string peer, std::string local, http::Headers headers = {}, bool is_open = false) {
  const auto principal = principal_on_plain_port(
      {.headers = std::move(headers), .peer = std::move(peer), .local = {std::move(local), 9080}}, is_open);
  if (!principal) return "refused";
  return *principal == Principal(Unrestricted()) ? "unrestricted" : "anonymous";
}

TEST(PlainPort, BothEndsOfTheConnectionMustBeOnLoopback) {
  EXPECT_EQ(standing_of("127.0.0.1", "127.0.0.1"), "unrestricted");
  EXPECT_EQ(standing_of("::1", "::1"), "unrestricted");
  EXPECT_EQ(standing_of("::ffff:127.0.0.1", "::ffff:127.0.0.1"), "unrestricted");
  EXPECT_EQ(standing_of("127.0.0.6", "10.0.0.5"), "anonymous");
  EXPECT_EQ(standing_of("10.0.0.9", "127.0.0.1"), "anonymous");
  EXPECT_EQ(standing_of("::ffff:10.0.0.9", "::ffff:10.0.0.5"), "anonymous");
  EXPECT_EQ(standing_of("10.0.0.9", "10.0.0.5", {}, /*is_open=*/true), "unrestricted");
}

TEST(PlainPort, NoHeaderMakesACallerLocal) {
  EXPECT_EQ(standing_of("10.0.0.9", "10.0.0.5",
                        {{"Host", "localhost"},
                         {"X-Forwarded-For", "127.0.0.1"},
                         {"X-Alicorn-Forwarded", "127.0.0.1"},
                         {"X-Alicorn-Principal", "*"},
                         {"X-Remote-User", "admin"}}),
            "anonymous");
}

TEST(PlainPort, LoopbackAnswersOnlyForItsOwnNames) {
  for (const char* host : {"localhost", "LOCALHOST:9889", "127.0.0.1:1", "127.8.9.1", "[::1]:9080"}) {
    EXPECT_EQ(standing_of("::1", "::1", {{"Host", host}}), "unrestricted") << host;
  }
  for (const char* host : {"evil.example", "localhost.evil.example", "127.0.0.1.evil.example:9080", "0.0.0.0:9080",
                           "localhost@evil.example", "evil.example@localhost", "[::]", "a b"}) {
    EXPECT_EQ(standing_of("::1", "::1", {{"Host", host}}), "refused") << host;
  }
}

TEST(PlainPort, AnotherSiteMayOnlyLinkToLoopback) {
  const auto from_page = [](http::Headers headers) {
    headers.emplace_back("Host", "localhost:9080");
    return standing_of("::1", "::1", std::move(headers));
  };
  EXPECT_EQ(from_page({{"Origin", "http://localhost:9080"}, {"Sec-Fetch-Site", "same-origin"}}), "unrestricted");
  EXPECT_EQ(from_page({{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Dest", "document"}}), "unrestricted");
  EXPECT_EQ(from_page({{"Origin", "http://localhost:3000"}}), "refused");
  EXPECT_EQ(from_page({{"Origin", "null"}}), "refused");
  EXPECT_EQ(from_page({{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Dest", "image"}}), "refused");
  EXPECT_EQ(from_page({{"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Dest", "iframe"}}), "refused");
}

TEST(Identity, IsReadWholeFromTheApiServerAndSurvivesARelay) {
  const http::Request request = {.headers = {{"X-Remote-User", "ann \"a\""},
                                             {"X-Remote-Uid", "7"},
                                             {"x-remote-group", "a,b"},
                                             {"X-Remote-Group", "c"},
                                             {"X-Remote-Extra-Acme.com%2fscopes", "read"},
                                             {"X-Remote-Extra-Acme.com%2fscopes", "write"}}};
  const Identity ann = {"ann \"a\"", "7", {"a,b", "c"}, {{"acme.com/scopes", {"read", "write"}}}};
  EXPECT_EQ(identity_from_front_proxy(request, /*trusts_uid=*/true), ann);
  EXPECT_EQ(identity_from_front_proxy(request, /*trusts_uid=*/false).value_or(ann).uid, "");
  EXPECT_EQ(identity_from_json(to_json(ann)), ann);
  EXPECT_EQ(identity_from_front_proxy({.headers = {{"X-Remote-Group", "system:masters"}}}, true), std::nullopt);
  EXPECT_EQ(identity_from_json("{"), std::nullopt);
}

TEST(Identity, TheAccountsOfANamespaceHaveOneShare) {
  EXPECT_EQ(tenant_of("system:serviceaccount:ml:a"), tenant_of("system:serviceaccount:ml:b"));
  EXPECT_NE(tenant_of("system:serviceaccount:ml:a"), tenant_of("system:serviceaccount:etl:a"));
  EXPECT_NE(tenant_of("oidc:ann"), tenant_of("oidc:bob"));
}

TEST(VerdictCache, ForgetsTheOldestPastItsBound) {
  constexpr std::size_t kVerdicts = 64;
  VerdictCache cache;
  for (std::size_t i = 0; i <= kVerdicts; ++i) {
    cache.put(std::to_string(i), {.detail = std::string(VerdictCache::kMostBytes / kVerdicts, 'x')});
  }
  EXPECT_EQ(cache.find("0"), nullptr);
  EXPECT_NE(cache.find(std::to_string(kVerdicts * 2 / 3)), nullptr);
}

}  // namespace
}  // namespace alicorn::access
