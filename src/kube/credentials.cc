#include "kube/credentials.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/read_file.h"
#include "kube/exec_plugin.h"

namespace alicorn::kube {
namespace {

// The kubelet replaces a token many minutes before it expires.
constexpr Duration kRereadInterval = std::chrono::minutes(1);

std::expected<std::string, std::string> current_text(const Secret& secret) {
  if (secret.file.empty()) return secret.text;
  auto text = read_file(secret.file);
  if (text && absl::StripAsciiWhitespace(*text).empty()) text = std::unexpected(secret.file.string() + " is empty");
  if (!text) return std::unexpected(text.error() + ". Put the credential there, or correct the path.");
  return text;
}

std::expected<IssuedSecrets, std::string> read_secrets(const Identity& identity) {
  auto token = current_text(identity.token);
  // As in kubectl, `token` backs up `tokenFile`.
  if (!token && !identity.token.text.empty()) token = identity.token.text;
  if (!token) return std::unexpected(token.error());
  auto certificate = current_text(identity.certificate);
  if (!certificate) return std::unexpected(certificate.error());
  auto key = current_text(identity.key);
  if (!key) return std::unexpected(key.error());
  return IssuedSecrets{.token = std::move(*token),
                       .certificate = std::move(*certificate),
                       .key = std::move(*key),
                       .good_for = kRereadInterval};
}

}  // namespace

std::expected<Credentials, std::string> fetch_credentials(const Identity& identity, const std::stop_token& stop) {
  auto secrets = identity.exec ? run_exec_plugin(*identity.exec, stop) : read_secrets(identity);
  if (!secrets) return std::unexpected(secrets.error());
  Credentials credentials = {.headers = identity.impersonation,
                             .certificate = std::move(secrets->certificate),
                             .key = std::move(secrets->key),
                             .good_for = secrets->good_for};
  std::string& token = secrets->token;
  if (constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF"; token.starts_with(kByteOrderMark)) {
    token.erase(0, kByteOrderMark.size());
  }
  absl::StripAsciiWhitespace(&token);
  if (!token.empty()) credentials.headers.emplace_back("Authorization", "Bearer " + token);
  for (const auto& [name, value] : credentials.headers) {
    if (std::ranges::any_of(value, absl::ascii_iscntrl)) {
      return std::unexpected(
          fmt::format("The value for the header {} holds a line break or another control character. Remove it.", name));
    }
  }
  return credentials;
}

}  // namespace alicorn::kube
