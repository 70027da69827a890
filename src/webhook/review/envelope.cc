#include "webhook/review/envelope.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <simdjson.h>
#include <spdlog/spdlog.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstddef>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace alicorn::webhook {
namespace {

namespace json = boost::json;

json::value value_of(const Addition& addition) {
  if (const auto* text = std::get_if<std::string>(&addition.value)) return json::string(*text);
  json::object map;
  for (const auto& [key, value] : std::get<StringMap>(addition.value)) map[key] = value;
  return map;
}

std::string encode_patch(const std::vector<Addition>& patch) {
  json::array steps;
  for (const Addition& addition : patch) {
    steps.emplace_back(json::object{{"op", "add"}, {"path", addition.path}, {"value", value_of(addition)}});
  }
  return absl::Base64Escape(json::serialize(steps));
}

std::string encode_verdict(std::string_view uid, const Verdict& verdict) {
  json::object response = {{"uid", uid}, {"allowed", !verdict.refusal}};
  if (verdict.refusal) response["status"].emplace_object()["message"] = *verdict.refusal;
  if (!verdict.warnings.empty()) response["warnings"] = json::array(verdict.warnings.begin(), verdict.warnings.end());
  if (!verdict.patch.empty()) {
    response["patchType"] = "JSONPatch";
    response["patch"] = encode_patch(verdict.patch);
  }
  return json::serialize(json::object{
      {"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}, {"response", std::move(response)}});
}

// The API server takes an answer with another UID for a failed call, and then admits the write unchecked. So an object
// that is too odd to parse must still be refused under the right UID. The UID comes before any user's text in the body.
std::string_view uid_of_unreadable(std::string_view body) {
  constexpr std::string_view kLead = R"("request":{"uid":")";
  constexpr std::string_view kUnknown = "yunikorn-invalid-body";
  const std::size_t lead = body.find(kLead);
  if (lead == std::string_view::npos) return kUnknown;
  body.remove_prefix(lead + kLead.size());
  const std::string_view uid = body.substr(0, body.find('"'));
  return simdjson::validate_utf8(uid) ? uid : kUnknown;
}

std::string refuse_unreadable(std::string_view body, std::string_view cause) {
  const std::string refusal = fmt::format("The AdmissionReview cannot be read: {}", cause);
  spdlog::warn(refusal);
  return encode_verdict(uid_of_unreadable(body), {.refusal = refusal});
}

}  // namespace

std::string answer_review(const std::string& body, const Reviewer& review) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto error = parser.parse(body).get(root); error != simdjson::SUCCESS) {
    return refuse_unreadable(body, simdjson::error_message(error));
  }
  const Json request = Json(root)["request"];
  if (!request["object"].is_object()) return refuse_unreadable(body, "It has no request with an object.");

  const Json requester = request["userInfo"];
  const Admission admission = {
      .kind = request["kind"]["kind"].text(),
      .namespace_name = request["namespace"].text(),
      .requester = {.name = requester["username"].string(), .groups = requester["groups"].strings()},
      .object = request["object"],
      .old_object = request["oldObject"]};
  const Verdict verdict = review(admission);
  if (verdict.refusal) {
    spdlog::info("Refused the {} {}/{} from {}: {}", admission.kind, admission.namespace_name, request["name"].text(),
                 admission.requester.name, *verdict.refusal);
  }
  return encode_verdict(request["uid"].text(), verdict);
}

}  // namespace alicorn::webhook
