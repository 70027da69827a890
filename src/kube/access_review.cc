#include "kube/access_review.h"

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <chrono>
#include <utility>

#include "json/document.h"

namespace alicorn::kube {
namespace {

constexpr int kMostServerErrors = 5;
constexpr Duration kReviewDeadline = std::chrono::seconds(20);

std::string review_of(const Permission& permission) {
  const Resource& resource = permission.resource;
  const boost::json::object attributes = {{"verb", permission.verb},
                                          {"group", resource.group},
                                          {"resource", resource.plural},
                                          {"subresource", resource.subresource},
                                          {"namespace", resource.namespace_name},
                                          {"name", resource.name}};
  return boost::json::serialize(boost::json::object{{"apiVersion", "authorization.k8s.io/v1"},
                                                    {"kind", "SelfSubjectAccessReview"},
                                                    {"spec", {{"resourceAttributes", attributes}}}});
}

}  // namespace

AccessReview::AccessReview(Client& client, std::string connection, std::vector<Permission> wanted,
                           std::function<void(const Verdict&)> on_verdict)
    : client_(client),
      connection_(std::move(connection)),
      wanted_(std::move(wanted)),
      on_verdict_(std::move(on_verdict)),
      timer_(client.loop()) {
  timer_.set({}, [this] { ask(); });
}

void AccessReview::ask() {
  if (answered_ == wanted_.size()) {
    on_verdict_(denied_);
    return;
  }
  client_.send({.connection = connection_,
                .method = "POST",
                .path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                .content_type = "application/json",
                .body = review_of(wanted_[answered_]),
                .deadline = kReviewDeadline},
               {.on_end = [this](Response response) { on_answer(std::move(response)); }});
}

void AccessReview::on_answer(Response response) {
  const JsonDocument review(response.body);
  if (const Json allowed = review["status"]["allowed"]; response.ok() && allowed.is_bool()) {
    if (!allowed.is_true()) denied_.push_back(wanted_[answered_]);
    ++answered_;
    server_errors_ = 0;
    backoff_.reset();
    ask();
    return;
  }
  const bool may_be_transient = response.server_error() || response.failure == Failure::Broken;
  if (response.status == status::kTooManyRequests || (may_be_transient && ++server_errors_ < kMostServerErrors)) {
    timer_.set(backoff_.next(client_.loop().jitter(), response.retry_after), [this] { ask(); });
    return;
  }
  on_verdict_(std::unexpected(std::move(response)));
}

}  // namespace alicorn::kube
