#include "kube/page_fetcher.h"

#include <simdjson.h>

#include <cstddef>
#include <utility>

#include "base/check.h"

namespace alicorn::kube {
namespace {

// Returns an empty token for the last page, and for custom resources, whose metadata follows their items.
std::string next_token_in(std::string_view first_bytes) {
  const std::size_t items = first_bytes.find(R"(,"items":)");
  if (items == std::string_view::npos) return {};
  simdjson::dom::parser parser;
  std::string_view token;
  const auto head = parser.parse(std::string(first_bytes.substr(0, items)) + '}');
  return head["metadata"]["continue"].get(token) == simdjson::SUCCESS ? std::string(token) : std::string();
}

}  // namespace

PageFetcher::PageFetcher(Client& client, Request list, std::function<void(Response)> on_page)
    : client_(client), list_(std::move(list)), on_page_(std::move(on_page)), soon_(client.loop()) {}

PageFetcher::~PageFetcher() {
  drop_read_ahead();
  if (wanted_) client_.abandon(wanted_->request);
}

void PageFetcher::fetch(const std::string& token) {
  check(wanted_ == nullptr, "one page is asked for at a time");
  if (ahead_ && ahead_->token != token) drop_read_ahead();
  wanted_ = ahead_ ? std::move(ahead_) : send(token);
  read_ahead();
  if (auto& early = wanted_->early_answer) {
    soon_.set({}, [this, answer = std::move(*early)]() mutable { hand_over(std::move(answer)); });
  }
}

void PageFetcher::drop_read_ahead() {
  if (const auto page = std::move(ahead_)) client_.abandon(page->request);
}

std::unique_ptr<PageFetcher::Page> PageFetcher::send(const std::string& token) {
  auto page = std::make_unique<Page>(Page{.token = token});
  const auto on_first_bytes = [this, self = page.get()](std::string_view bytes) {
    self->next_token = next_token_in(bytes);
    read_ahead();
  };
  const auto on_end = [this, self = page.get()](Response response) {
    if (self == wanted_.get()) {
      hand_over(std::move(response));
    } else {
      self->early_answer = std::move(response);
    }
  };
  Request request = list_;
  request.accepts_gzip = true;  // Compressing a page costs both sides less than its HTTP/2 frames and TLS records do.
  request.likely_answer_bytes = page_bytes_;
  if (!token.empty()) request.query.emplace_back("continue", token);
  page->request = client_.send(std::move(request), {.on_first_bytes = on_first_bytes, .on_end = on_end});
  return page;
}

void PageFetcher::read_ahead() {
  if (wanted_ && !ahead_ && !wanted_->next_token.empty()) ahead_ = send(wanted_->next_token);
}

void PageFetcher::hand_over(Response answer) {
  wanted_.reset();
  if (answer.body.size() > page_bytes_) page_bytes_ = answer.body.size() + answer.body.size() / 8;
  on_page_(std::move(answer));
}

}  // namespace alicorn::kube
