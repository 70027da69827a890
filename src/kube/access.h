#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// Where an API server is, and how to prove to it who we are.
namespace alicorn::kube {

using NameValues = std::vector<std::pair<std::string, std::string>>;

struct Endpoint {
  std::string server;                 // "https://host:port", perhaps with a path prefix. No trailing slash.
  std::string certificate_authority;  // PEM. If it is empty, the system's roots are trusted.
  bool insecure = false;
  std::string tls_server_name;
  std::string proxy_url;  // If it is empty, HTTPS_PROXY and NO_PROXY apply.
};

// A secret that is given in place, or else kept in a file whose content may change.
struct Secret {
  std::string text;
  std::filesystem::path file;

  bool empty() const { return text.empty() && file.empty(); }
};

// Whether a plugin wants to read from the terminal.
enum class InteractiveMode : std::uint8_t { Never, IfAvailable, Always };

struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> args;
  NameValues env;
  std::string install_hint;
  std::optional<Endpoint> cluster;  // Set if the plugin has provideClusterInfo.
  std::string cluster_config;       // JSON that goes with `cluster`, or empty.
  InteractiveMode interactive_mode = InteractiveMode::IfAvailable;
  bool attended = false;  // A person waits for the command, and can log in. It is never true in a server.
};

struct Identity {
  Secret token;
  Secret certificate;
  Secret key;
  std::optional<ExecPlugin> exec;  // Set only if there is neither a token nor a certificate.
  NameValues impersonation;        // HTTP headers.
};

struct ClusterAccess {
  Endpoint endpoint;
  Identity identity;
  std::string origin;          // For messages: `context "prod" of /home/ann/.kube/config`.
  std::string namespace_name;  // From the context or the service account. Empty if that names none.
};

}  // namespace alicorn::kube
