#include "kube/kubeconfig.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "kube/find_cluster.h"
#include "kube/folder.h"

namespace alicorn::kube {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* kPem = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
constexpr const char* kExecV1 = "apiVersion: client.authentication.k8s.io/v1";

std::string kubeconfig_text(std::string_view cluster, std::string_view user) {
  return fmt::format(R"(current-context: here
contexts:
- name: here
  context: {{cluster: prod, user: ann}}
clusters:
- name: prod
  cluster: {{{}}}
users:
- name: ann
  user: {{{}}}
)",
                     cluster, user);
}

class KubeconfigTest : public testing::Test {
 protected:
  ClusterAccess load(std::string_view text) const {
    const auto access = load_kubeconfig({folder.write("config", text)});
    EXPECT_TRUE(access) << access.error();
    return access.value_or(ClusterAccess{});
  }
  std::string refusal(std::string_view text) const {
    const auto access = load_kubeconfig({folder.write("config", text)});
    return access ? "accepted" : access.error();
  }
  Endpoint endpoint(std::string_view fields) const { return load(kubeconfig_text(fields, "")).endpoint; }
  Identity identity(std::string_view fields) const { return load(kubeconfig_text("server: h", fields)).identity; }

  Folder folder;
};

TEST_F(KubeconfigTest, ReadsTheSameHoweverTheFileWasSaved) {
  const std::string clean = kubeconfig_text("server: 'https://h:6443'", "token: t");
  const std::string json =
      "{\n\t\"current-context\": \"c\",\n\t\"contexts\": [{\"name\": \"c\", \"context\": {\"cluster\": \"p\", "
      "\"user\": \"a\"}}],\n\t\"clusters\": [{\"name\":\"p\",\"cluster\":{\"server\":\"https:\\/\\/h:6443\"}}],\n"
      "\t\"users\": [{\"name\": \"a\", \"user\": {\"token\": \"t\", \"exec\": null}}]\n}";
  const std::string anchored = "x: &at {server: 'https://h:6443'}\n" + kubeconfig_text("<<: *at", "token: t");
  for (const std::string& text : {clean, "\xEF\xBB\xBF" + clean, absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
                                  "---\n" + clean, json, "\xEF\xBB\xBF" + json, anchored}) {
    const ClusterAccess access = load(text);
    EXPECT_EQ(access.endpoint.server, "https://h:6443") << text;
    EXPECT_EQ(access.identity.token.text, "t") << text;
  }
}

TEST_F(KubeconfigTest, NormalisesTheServer) {
  EXPECT_EQ(endpoint("server: 'https://h/k8s/c-1/'").server, "https://h:443/k8s/c-1");
  EXPECT_EQ(endpoint("server: 'h:6443'").server, "https://h:6443");
  EXPECT_EQ(endpoint("server: 'https://[fd00::1]:6443'").server, "https://[fd00::1]:6443");
}

TEST_F(KubeconfigTest, ReadsTheClusterFields) {
  const Endpoint read =
      endpoint("server: h, insecure-skip-tls-verify: true, tls-server-name: api, proxy-url: 'http://p:3128'");
  EXPECT_TRUE(read.insecure);
  EXPECT_EQ(read.tls_server_name, "api");
  EXPECT_EQ(read.proxy_url, "http://p:3128");
  EXPECT_FALSE(endpoint("server: h, insecure-skip-tls-verify: false").insecure);
}

TEST_F(KubeconfigTest, PathsStartFromTheFilesFolder) {
  const auto pem = folder.write("pki/all.pem", kPem);
  EXPECT_EQ(endpoint("server: h, certificate-authority: pki/all.pem").certificate_authority, kPem);
  const Identity read = identity("client-certificate: pki/all.pem, client-key: ./pki/all.pem, tokenFile: token");
  EXPECT_EQ(read.certificate.file, pem);
  EXPECT_EQ(read.key.file, pem);
  EXPECT_EQ(read.token.file, folder.path() / "token");
}

TEST_F(KubeconfigTest, DataReplacesItsFileTwin) {
  const std::string fields = "server: h, certificate-authority: absent, certificate-authority-data: ";
  EXPECT_EQ(endpoint(fields + absl::Base64Escape(kPem)).certificate_authority, kPem);
}

TEST_F(KubeconfigTest, ImpersonationBecomesHeaders) {
  EXPECT_THAT(identity("as: bob, as-uid: 7, as-groups: [a, b], as-user-extra: {acme.com/team: [x]}").impersonation,
              ElementsAre(Pair("Impersonate-User", "bob"), Pair("Impersonate-Uid", "7"), Pair("Impersonate-Group", "a"),
                          Pair("Impersonate-Group", "b"), Pair("Impersonate-Extra-acme.com%2Fteam", "x")));
}

TEST_F(KubeconfigTest, ReadsAnExecPlugin) {
  const Identity read = identity(fmt::format(
      "exec: {{{}, command: bin/login, args: [get, ''], env: [{{name: A, value: b}}], installHint: h}}", kExecV1));
  ASSERT_TRUE(read.exec);
  EXPECT_EQ(read.exec->command, folder.path() / "bin/login");
  EXPECT_THAT(read.exec->args, ElementsAre("get", ""));
  EXPECT_THAT(read.exec->env, ElementsAre(Pair("A", "b")));
  EXPECT_FALSE(read.exec->cluster);
  EXPECT_EQ(identity(fmt::format("exec: {{{}, command: aws, env: null}}", kExecV1)).exec->command, "aws");
  EXPECT_FALSE(identity(fmt::format("token: t, exec: {{{}, command: aws}}", kExecV1)).exec);
}

TEST_F(KubeconfigTest, APluginGetsItsClustersExtensionAsJson) {
  const std::string cluster = R"(server: h, extensions: [{name: client.authentication.k8s.io/exec, extension:
      {texts: [a, "1", "yes", ""], numbers: [2, -3, 9007199254740993, 0.5], others: [true, no, null, {}]}}])";
  const std::string user = fmt::format("exec: {{{}, command: a, provideClusterInfo: true}}", kExecV1);
  const Identity read = load(kubeconfig_text(cluster, user)).identity;
  ASSERT_TRUE(read.exec);
  EXPECT_EQ(read.exec->cluster_config,
            R"({"texts":["a","1","yes",""],"numbers":[2,-3,9007199254740993,5E-1],"others":[true,false,null,{}]})");
}

TEST_F(KubeconfigTest, RefusesYamlThatWouldNeverEnd) {
  std::string aliases = "a0: &a0 x\n";
  for (int level = 1; level < 64; ++level) aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  EXPECT_THAT(refusal(aliases), HasSubstr("With its aliases written out, the file is larger than 8 MiB."));
  EXPECT_THAT(refusal("a: &a [*a]"), HasSubstr("config:1: The alias *a has no complete anchor before it."));
  EXPECT_THAT(refusal(std::string(1000, '[')), HasSubstr("config:1: The file is nested too deeply."));
  EXPECT_THAT(refusal("%&\xFF\xFF\xFF\xFF"), HasSubstr("config:1: This line is not plain text"));
}

TEST_F(KubeconfigTest, CredentialsNeverCrossANetworkInTheClear) {
  EXPECT_TRUE(load(kubeconfig_text("server: 'http://127.example:8080'", "token: t")).identity.token.empty());
  EXPECT_EQ(load(kubeconfig_text("server: 'http://127.0.0.1:8001'", "token: t")).identity.token.text, "t");
}

TEST_F(KubeconfigTest, ARefusalNamesTheFileAndTheCause) {
  const std::string pem = absl::Base64Escape(kPem);
  const auto user = [](const std::string& fields) { return kubeconfig_text("server: h", fields); };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "current-context is not set"},
      {"just words", "this is not a kubeconfig"},
      {"a: b\nc: d\ne: f: g\n", "config:3: "},
      {"users: []\nusers: []", R"(config:2: The key "users" is already set on line 1)"},
      {"current-context: x\ncontexts: [{name: y}]", R"(no context named "x". Add it under contexts, or use one of: y)"},
      {absl::StrReplaceAll(user(""), {{"name: ann", "name: bob"}}), R"(no user named "ann")"},
      {kubeconfig_text("", ""), R"(cluster "prod": the server "" is not a URL)"},
      {kubeconfig_text("server: 'ftp://h'", ""), "is not a URL"},
      {kubeconfig_text("server: h, certificate-authority: absent", ""), "absent: No such file or directory"},
      {kubeconfig_text("server: h, certificate-authority: .", ""), "Is a directory"},
      {kubeconfig_text("server: h, certificate-authority-data: '!!'", ""), "is not base64"},
      {kubeconfig_text("server: h, certificate-authority-data: AAAA", ""), "holds no PEM block"},
      {kubeconfig_text("server: h, insecure-skip-tls-verify: true, certificate-authority-data: " + pem, ""),
       "contradicts"},
      {user("client-certificate-data: " + pem), "only one of client-certificate and client-key"},
      {user("auth-provider: {name: oidc}"), R"(user "ann": auth-provider is not supported)"},
      {user("username: a, password: b"), "username and password are not supported"},
      {user(fmt::format("exec: {{{}}}", kExecV1)), "exec has no command"},
      {user("exec: {command: a, apiVersion: client.authentication.k8s.io/v1alpha1}"), "v1alpha1\" is not supported"},
      {user(fmt::format("exec: {{{}, command: a, interactiveMode: Maybe}}", kExecV1)), "\"Maybe\" is unknown"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(refusal(text), testing::AllOf(HasSubstr(folder.path() / "config"), HasSubstr(cause))) << text;
  }
}

class FindClusterTest : public testing::Test {
 protected:
  std::string config_for(std::string_view name, const std::string& host) const {
    return folder.write(name, kubeconfig_text("server: " + host, ""));
  }
  static std::string server_or_error(const LoadingRules& loading_rules) {
    const auto access = find_cluster(loading_rules);
    return access ? access->endpoint.server : access.error();
  }

  Folder folder;
};

TEST_F(FindClusterTest, TheFlagThenTheVariableThenThePodThenHome) {
  folder.write("account/ca.crt", kPem);
  config_for(".kube/config", "home");
  LoadingRules loading_rules = {.kubeconfig_flag = config_for("a", "flag"),
                                .kubeconfig_variable = config_for("b", "variable"),
                                .service_host = "pod",
                                .service_port = "443",
                                .service_account = folder.path() / "account",
                                .home = folder.path()};
  EXPECT_EQ(server_or_error(loading_rules), "https://flag:443");
  loading_rules.kubeconfig_flag.clear();
  EXPECT_EQ(server_or_error(loading_rules), "https://variable:443");
  loading_rules.kubeconfig_variable.clear();
  EXPECT_EQ(server_or_error(loading_rules), "https://pod:443");
  loading_rules.service_port.clear();
  EXPECT_EQ(server_or_error(loading_rules), "https://home:443");
  loading_rules.home.clear();
  EXPECT_THAT(server_or_error(loading_rules), HasSubstr("Pass --kubeconfig FILE"));
}

TEST_F(FindClusterTest, AFaultyPlaceNeverFallsThroughToAnotherCluster) {
  config_for(".kube/config", "home");
  const std::string absent = folder.path() / "absent";
  EXPECT_THAT(server_or_error({.kubeconfig_flag = absent, .home = folder.path()}), HasSubstr("No such file"));
  EXPECT_THAT(server_or_error({.kubeconfig_variable = absent, .home = folder.path()}), HasSubstr("no such file"));
  EXPECT_THAT(
      server_or_error({.service_host = "h", .service_port = "1", .service_account = absent, .home = folder.path()}),
      HasSubstr("automountServiceAccountToken"));
}

TEST_F(FindClusterTest, APodUsesItsServiceAccount) {
  folder.write("ca.crt", kPem);
  const auto access =
      find_cluster({.service_host = "fd00::1", .service_port = "443", .service_account = folder.path()});
  ASSERT_TRUE(access) << access.error();
  EXPECT_EQ(access->endpoint.server, "https://[fd00::1]:443");
  EXPECT_EQ(access->endpoint.certificate_authority, kPem);
  EXPECT_EQ(access->identity.token.file, folder.path() / "token");
}

TEST_F(FindClusterTest, InAListTheFirstFileToDefineANameWins) {
  const std::string first = folder.write("one/config", "users: [{name: ann, user: {tokenFile: token}}]");
  const std::string empty = folder.write("empty", "");
  const std::string second = folder.write("two/config", kubeconfig_text("server: second", "token: loses"));
  const std::string third = folder.write("three/config", "current-context: other");
  const auto access =
      find_cluster({.kubeconfig_variable = fmt::format("{0}.absent::{0}:{1}:{2}:{3}", first, empty, second, third)});
  ASSERT_TRUE(access) << access.error();
  EXPECT_EQ(access->endpoint.server, "https://second:443");
  EXPECT_EQ(access->identity.token.file, folder.path() / "one/token");
  EXPECT_EQ(access->identity.token.text, "");
}

}  // namespace
}  // namespace alicorn::kube
