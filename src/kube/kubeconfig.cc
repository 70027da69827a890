#include "kube/kubeconfig.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <memory>
#include <string_view>
#include <utility>

#include "base/read_file.h"
#include "config/problems.h"
#include "config/yaml_tree.h"
#include "kube/url.h"
#include "kube/yaml_view.h"

namespace alicorn::kube {
namespace {

template <typename Value>
using OrProblem = std::expected<Value, std::string>;

struct Kubeconfig {
  std::filesystem::path path;
  std::unique_ptr<const YamlDocument> document;

  YamlView root() const { return YamlView(*document->root); }
};

// A named cluster, user or context.
struct NamedEntry {
  YamlView fields;
  std::filesystem::path file;
  std::string label;  // `user "ann"`

  std::filesystem::path resolve(const std::string& path) const {
    return (std::filesystem::absolute(file).parent_path() / path).lexically_normal();
  }
  std::unexpected<std::string> problem(std::string_view cause_and_fix) const {
    return std::unexpected(fmt::format("{}: {}: {}", file.string(), label, cause_and_fix));
  }
};

std::string paths_of(const std::vector<Kubeconfig>& files) {
  return absl::StrJoin(files, ", ", [](std::string* out, const Kubeconfig& file) { *out += file.path.string(); });
}

OrProblem<NamedEntry> find_entry(const std::vector<Kubeconfig>& files, const std::string& kind,
                                 const std::string& name) {
  std::vector<std::string> others;
  for (const Kubeconfig& file : files) {
    for (const YamlView item : file.root()[kind + "s"].items()) {
      if (item["name"].text() == name) return NamedEntry{item[kind], file.path, fmt::format("{} \"{}\"", kind, name)};
      others.push_back(item["name"].text());
    }
  }
  return std::unexpected(fmt::format("{}: there is no {} named \"{}\". Add it under {}s{}{}.", paths_of(files), kind,
                                     name, kind,
                                     others.empty() ? "" : ", or use one of: ", absl::StrJoin(others, ", ")));
}

// Reads the field `<name>-data` in base64, or else the file that `<name>` points to.
OrProblem<Secret> read_pem_field(const NamedEntry& entry, const std::string& name, const FileReader& read) {
  Secret secret;
  if (const std::string data = entry.fields[name + "-data"].text(); !data.empty()) {
    if (!absl::Base64Unescape(data, &secret.text)) {
      return entry.problem(fmt::format("{}-data is not base64. Encode the PEM text with `base64 -w0`.", name));
    }
  } else if (const std::string path = entry.fields[name].text(); !path.empty()) {
    secret.file = entry.resolve(path);
    auto text = read(secret.file);
    if (!text) return entry.problem(fmt::format("{}. Correct the path in {}.", text.error(), name));
    secret.text = std::move(*text);
  }
  if (!secret.empty() && !secret.text.contains("-----BEGIN ")) {
    return entry.problem(fmt::format("{} holds no PEM block. Give it text that starts with -----BEGIN.", name));
  }
  return secret;
}

OrProblem<Endpoint> read_endpoint(const NamedEntry& cluster, const FileReader& read) {
  const std::string server = cluster.fields["server"].text();
  const auto url = ServerUrl::parse(server);
  if (!url) {
    return cluster.problem(fmt::format("the server \"{}\" is not a URL. Set server: https://HOST:PORT.", server));
  }
  auto authority = read_pem_field(cluster, "certificate-authority", read);
  if (!authority) return std::unexpected(authority.error());
  const bool insecure = cluster.fields["insecure-skip-tls-verify"].is_true();
  if (insecure && !authority->empty()) {
    return cluster.problem("insecure-skip-tls-verify contradicts certificate-authority. Remove one of them.");
  }
  return Endpoint{.server = url->text(),
                  .certificate_authority = std::move(authority->text),
                  .insecure = insecure,
                  .tls_server_name = cluster.fields["tls-server-name"].text(),
                  .proxy_url = cluster.fields["proxy-url"].text()};
}

OrProblem<ExecPlugin> read_exec_plugin(const NamedEntry& user, const NamedEntry& cluster, const Endpoint& endpoint) {
  const YamlView exec = user.fields["exec"];
  ExecPlugin plugin = {.api_version = exec["apiVersion"].text(),
                       .command = exec["command"].text(),
                       .install_hint = exec["installHint"].text()};
  if (plugin.command.empty()) return user.problem("exec has no command. Name the program to run.");
  if (plugin.api_version != "client.authentication.k8s.io/v1" &&
      plugin.api_version != "client.authentication.k8s.io/v1beta1") {
    return user.problem(fmt::format("the exec apiVersion \"{}\" is not supported. Use client.authentication.k8s.io/v1.",
                                    plugin.api_version));
  }
  if (const std::string mode = exec["interactiveMode"].text(); mode == "Never") {
    plugin.interactive_mode = InteractiveMode::Never;
  } else if (mode == "Always") {
    plugin.interactive_mode = InteractiveMode::Always;
  } else if (!mode.empty() && mode != "IfAvailable") {
    return user.problem(
        fmt::format("the exec interactiveMode \"{}\" is unknown. Use Never, IfAvailable or Always.", mode));
  }
  if (plugin.command.contains('/')) plugin.command = user.resolve(plugin.command);
  for (const YamlView argument : exec["args"].items()) plugin.args.push_back(argument.text());
  for (const YamlView pair : exec["env"].items()) plugin.env.emplace_back(pair["name"].text(), pair["value"].text());
  if (exec["provideClusterInfo"].is_true()) {
    plugin.cluster = endpoint;
    for (const YamlView item : cluster.fields["extensions"].items()) {
      if (item["name"].text() == "client.authentication.k8s.io/exec") plugin.cluster_config = item["extension"].json();
    }
  }
  return plugin;
}

NameValues read_impersonation(YamlView user) {
  NameValues headers;
  if (user["as"].is_set()) headers.emplace_back("Impersonate-User", user["as"].text());
  if (user["as-uid"].is_set()) headers.emplace_back("Impersonate-Uid", user["as-uid"].text());
  for (const YamlView group : user["as-groups"].items()) headers.emplace_back("Impersonate-Group", group.text());
  for (const auto& [key, values] : user["as-user-extra"].entries()) {
    for (const YamlView value : values.items()) {
      headers.emplace_back("Impersonate-Extra-" + percent_encode(key), value.text());
    }
  }
  return headers;
}

OrProblem<Identity> read_identity(const NamedEntry& user, const NamedEntry& cluster, const Endpoint& endpoint,
                                  const FileReader& read) {
  if (user.fields["auth-provider"].is_set()) {
    return user.problem(
        "auth-provider is not supported. Use the provider's exec plugin, such as kubelogin or gke-gcloud-auth-plugin.");
  }
  if (user.fields["username"].is_set() || user.fields["password"].is_set()) {
    return user.problem("username and password are not supported. Use a token, a client certificate or exec.");
  }
  auto certificate = read_pem_field(user, "client-certificate", read);
  if (!certificate) return std::unexpected(certificate.error());
  auto key = read_pem_field(user, "client-key", read);
  if (!key) return std::unexpected(key.error());
  if (certificate->empty() != key->empty()) {
    return user.problem("only one of client-certificate and client-key is set. Set both.");
  }
  Identity identity = {.token = {.text = user.fields["token"].text()},
                       .certificate = std::move(*certificate),
                       .key = std::move(*key),
                       .impersonation = read_impersonation(user.fields)};
  if (user.fields["tokenFile"].is_set()) identity.token.file = user.resolve(user.fields["tokenFile"].text());
  // As in kubectl, credentials that are given outright leave the plugin unused.
  if (user.fields["exec"].is_set() && identity.token.empty() && identity.certificate.empty()) {
    auto plugin = read_exec_plugin(user, cluster, endpoint);
    if (!plugin) return std::unexpected(plugin.error());
    identity.exec = std::move(*plugin);
  }
  return identity;
}

OrProblem<NamedEntry> find_current_context(const std::vector<Kubeconfig>& files) {
  for (const Kubeconfig& file : files) {
    const std::string name = file.root()["current-context"].text();
    if (!name.empty()) return find_entry(files, "context", name);
  }
  return std::unexpected(fmt::format(
      "{}: current-context is not set. Choose one with `kubectl config use-context NAME`.", paths_of(files)));
}

OrProblem<std::vector<Kubeconfig>> load_all(const std::vector<std::filesystem::path>& paths, const FileReader& read) {
  constexpr std::string_view kFix = "Give a kubeconfig that `kubectl config view` accepts.";
  std::vector<Kubeconfig> files;
  for (const std::filesystem::path& path : paths) {
    auto text = read(path);
    if (!text) return std::unexpected(fmt::format("{}. {}", text.error(), kFix));
    Problems problems;
    Kubeconfig file = {path, read_yaml(*text, problems)};
    if (problems.count() > 0)
      return std::unexpected(alicorn::describe(problems.in_line_order().front(), path.string()));
    if (file.root().is_set() && !file.root().is_mapping()) {
      return std::unexpected(fmt::format("{}: this is not a kubeconfig. {}", path.string(), kFix));
    }
    files.push_back(std::move(file));
  }
  return files;
}

}  // namespace

std::expected<ClusterAccess, std::string> load_kubeconfig(const std::vector<std::filesystem::path>& files,
                                                          const std::string& context_name) {
  return load_kubeconfig(files, context_name, [](const std::filesystem::path& path) { return read_file(path); });
}

std::expected<ClusterAccess, std::string> load_kubeconfig(const std::vector<std::filesystem::path>& files,
                                                          const std::string& context_name, const FileReader& read) {
  const auto loaded = load_all(files, read);
  if (!loaded) return std::unexpected(loaded.error());
  const auto context =
      context_name.empty() ? find_current_context(*loaded) : find_entry(*loaded, "context", context_name);
  if (!context) return std::unexpected(context.error());
  const auto cluster = find_entry(*loaded, "cluster", context->fields["cluster"].text());
  if (!cluster) return std::unexpected(cluster.error());
  auto endpoint = read_endpoint(*cluster, read);
  if (!endpoint) return std::unexpected(endpoint.error());

  ClusterAccess access = {.endpoint = std::move(*endpoint),
                          .origin = fmt::format("{} of {}", context->label, context->file.string()),
                          .namespace_name = context->fields["namespace"].text()};
  // Credentials never cross a network in the clear.
  const auto url = ServerUrl::parse(access.endpoint.server);
  const bool confidential = url && (url->tls || url->is_loopback());
  if (!confidential || !context->fields["user"].is_set()) return access;

  const auto user = find_entry(*loaded, "user", context->fields["user"].text());
  if (!user) return std::unexpected(user.error());
  auto identity = read_identity(*user, *cluster, access.endpoint, read);
  if (!identity) return std::unexpected(identity.error());
  access.identity = std::move(*identity);
  return access;
}

}  // namespace alicorn::kube
