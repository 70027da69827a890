#include "access/principal.h"

#include <absl/strings/ascii.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "api/error_response.h"
#include "http/loopback.h"
#include "http/text.h"
#include "json/document.h"

namespace alicorn::access {
namespace {

// A map with any value that is not a list of strings is left out whole.
std::map<std::string, std::vector<std::string>> extra_of(Json map) {
  std::map<std::string, std::vector<std::string>> extra;
  for (const auto [key, values] : map.fields()) {
    if (!values.is_array_of_texts()) return {};
    extra[std::string(key)] = values.strings();
  }
  return extra;
}

}  // namespace

std::expected<Principal, http::Response> principal_on_plain_port(const http::Request& request, bool is_open) {
  if (is_open) return Unrestricted();
  if (!http::is_on_loopback(request)) return Anonymous();
  if (const auto why = http::sign_of_another_site(request)) {
    return std::unexpected(api::error_response(http::Status::Forbidden, *why));
  }
  return Unrestricted();
}

std::optional<Identity> identity_from_front_proxy(const http::Request& request, bool trusts_uid) {
  constexpr std::string_view kExtraPrefix = "x-remote-extra-";
  Identity identity = {.user = std::string(request.header("X-Remote-User")),
                       .uid = std::string(trusts_uid ? request.header("X-Remote-Uid") : "")};
  if (identity.user.empty()) return std::nullopt;
  for (const auto& [spelling, value] : request.headers) {
    const std::string name = absl::AsciiStrToLower(spelling);
    if (name == "x-remote-group") identity.groups.push_back(value);
    if (!name.starts_with(kExtraPrefix)) continue;
    const std::string key = name.substr(kExtraPrefix.size());
    identity.extra[http::percent_decode(key, http::Plus::IsItself).value_or(key)].push_back(value);
  }
  return identity;
}

std::string to_json(const Identity& identity) {
  return boost::json::serialize(boost::json::object{{"username", identity.user},
                                                    {"uid", identity.uid},
                                                    {"groups", boost::json::value_from(identity.groups)},
                                                    {"extra", boost::json::value_from(identity.extra)}});
}

std::optional<Identity> identity_from_json(std::string_view json) {
  const JsonDocument user(json);
  Identity identity = {
      .user = user["username"].string(), .uid = user["uid"].string(), .extra = extra_of(user["extra"])};
  if (user["groups"].is_array_of_texts()) identity.groups = user["groups"].strings();
  return identity.user.empty() ? std::nullopt : std::optional(std::move(identity));
}

std::string tenant_of(std::string_view user) {
  return std::string(user.starts_with("system:serviceaccount:") ? user.substr(0, user.rfind(':')) : user);
}

}  // namespace alicorn::access
