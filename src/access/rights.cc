#include "access/rights.h"

#include <absl/time/time.h>
#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <cstddef>
#include <utility>
#include <vector>

#include "access/aggregated_api.h"
#include "json/document.h"
#include "json/to_value.h"

namespace alicorn::access {
namespace {

// Cache keys are digests, so that they are short and hold no token.
std::string digest_of(std::string_view text) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

kube::Request review_request(std::string_view group, std::string_view plural, const boost::json::object& spec) {
  return {.method = "POST",
          .path = fmt::format("/apis/{}/v1/{}", group, plural),
          .content_type = "application/json",
          .body = boost::json::serialize(boost::json::object{{"spec", spec}})};
}

Verdict read_token_review(const std::string& answer) {
  const JsonDocument review(answer);
  return {.granted = review["status"]["authenticated"].is_true(),
          .detail = boost::json::serialize(to_value(review["status"]["user"]))};
}

struct Right {
  std::string_view verb;
  std::string_view group;
  std::string_view resource;
  std::string_view subresource;
  std::string_view namespace_name;
};

// The subject of access reviews. The identity must outlive the subject, and the subject must outlive its reviews.
class Subject {
 public:
  explicit Subject(const Identity& identity) : identity_(identity), key_(digest_of(to_json(identity))) {}

  Review may(const Right& right) const {
    return {.key = digest_of(fmt::format("{}{}/{}/{}", key_, right.resource, right.subresource, right.namespace_name)),
            .request = [this, right] { return request_for(right); },
            .read =
                [](const std::string& answer) {
                  return Verdict{.granted = JsonDocument(answer)["status"]["allowed"].is_true()};
                }};
  }

 private:
  kube::Request request_for(const Right& right) const {
    const boost::json::object attributes = {{"verb", right.verb},
                                            {"group", right.group},
                                            {"version", "v1"},
                                            {"resource", right.resource},
                                            {"subresource", right.subresource},
                                            {"name", right.group == kApiGroup ? "alicorn" : ""},
                                            {"namespace", right.namespace_name}};
    return review_request("authorization.k8s.io", "subjectaccessreviews",
                          {{"user", identity_.user},
                           {"uid", identity_.uid},
                           {"groups", boost::json::value_from(identity_.groups)},
                           {"extra", boost::json::value_from(identity_.extra)},
                           {"resourceAttributes", attributes}});
  }

  const Identity& identity_;
  std::string key_;
};

// This uses a list and not a get, since the scheduler may already list namespaces. The verdict's detail is the
// namespace's creation time.
Review namespace_exists(const std::string& name) {
  return {
      .key = "namespace " + name,
      .request =
          [&name] {
            return kube::Request{.path = "/api/v1/namespaces", .query = {{"fieldSelector", "metadata.name=" + name}}};
          },
      .read =
          [](const std::string& answer) {
            std::string created = JsonDocument(answer)["items"].first_item()["metadata"]["creationTimestamp"].string();
            return Verdict{.granted = !created.empty(), .detail = std::move(created)};
          }};
}

api::Viewer::Namespaces namespaces_of(Reviewer& reviewer, const Identity& identity, const api::NamespaceNames& names) {
  const Subject subject(identity);
  std::vector<Review> rights;
  for (const std::string& name : names) {
    rights.push_back(subject.may({.verb = "list", .resource = "pods", .namespace_name = name}));
  }
  const auto allowed = reviewer.run(tenant_of(identity.user), rights);
  if (!allowed) return std::unexpected(allowed.error());

  std::vector<std::string> own;
  for (std::size_t i = 0; const std::string& name : names) {
    if ((*allowed)[i++].granted) own.push_back(name);
  }
  std::vector<Review> lookups;
  lookups.reserve(own.size());
  for (const std::string& name : own) lookups.push_back(namespace_exists(name));
  const auto found = reviewer.run(tenant_of(identity.user), lookups);
  if (!found) return std::unexpected(found.error());

  api::VisibleNamespaces visible;
  for (std::size_t i = 0; i < own.size(); ++i) {
    absl::Time created;
    if (absl::ParseTime(absl::RFC3339_full, (*found)[i].detail, &created, nullptr)) {
      visible.add(own[i], absl::ToChronoTime(created));
    }
  }
  return visible;
}

}  // namespace

std::expected<std::optional<Identity>, http::Response> owner_of_token(Reviewer& reviewer, std::string_view token,
                                                                      const std::string& peer) {
  const Review review = {
      .key = "token " + digest_of(token),
      .request = [token] { return review_request("authentication.k8s.io", "tokenreviews", {{"token", token}}); },
      .read = read_token_review};
  const auto verdicts = reviewer.run(peer, {&review, 1});
  if (!verdicts) return std::unexpected(verdicts.error());
  return verdicts->front().granted ? identity_from_json(verdicts->front().detail) : std::nullopt;
}

std::expected<api::Viewer, http::Response> viewer_for(Reviewer& reviewer, const Identity& identity) {
  const Subject subject(identity);
  const auto may_get = [&](std::string_view subresource) {
    return subject.may({.verb = "get", .group = kApiGroup, .resource = "schedulers", .subresource = subresource});
  };
  const std::array reviews = {may_get("admin"), may_get("proxy"), may_get("metrics"),
                              subject.may({.verb = "list", .resource = "pods"}),
                              subject.may({.verb = "list", .resource = "nodes"})};
  const auto verdicts = reviewer.run(tenant_of(identity.user), reviews);
  if (!verdicts) return std::unexpected(verdicts.error());
  const auto is_granted = [&](std::size_t review) { return verdicts->at(review).granted; };

  api::Viewer viewer = {.kind = is_granted(1) ? api::Viewer::Kind::Tenant : api::Viewer::Kind::Outsider,
                        .lists_all_pods = is_granted(3),
                        .lists_nodes = is_granted(4),
                        .reads_named_metrics = is_granted(2),
                        .review_namespaces = std::bind_front(namespaces_of, std::ref(reviewer), identity)};
  if (is_granted(0)) viewer = api::Viewer::unrestricted();
  viewer.user = identity.user;
  return viewer;
}

}  // namespace alicorn::access
