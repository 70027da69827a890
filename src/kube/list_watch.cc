#include "kube/list_watch.h"

#include <simdjson.h>

#include <chrono>
#include <cstddef>
#include <utility>

#include "base/check.h"
#include "kube/repair_json.h"
#include "kube/status.h"

namespace alicorn::kube {
namespace {

using std::chrono::seconds;

constexpr int kPageSize = 500;
constexpr seconds kShortestWatch(300);
// Bookmarks usually come every minute. Where they do not, resuming a healthy watch costs one request.
constexpr seconds kLongestSilence(90);
// A watch that ends sooner has not shown that the server is healthy.
constexpr seconds kHealthyWatch(10);
constexpr std::size_t kLongestEvent = 64U << 20U;
// The API server stores objects up to 10,000 levels deep, and none of them may stop a list.
constexpr std::size_t kDeepestNesting = 10'100;

std::unique_ptr<simdjson::dom::parser> make_parser() {
  auto parser = std::make_unique<simdjson::dom::parser>();
  check(parser->allocate(0, kDeepestNesting) == simdjson::SUCCESS, "an empty parser can be allocated");
  return parser;
}

using Parsed = simdjson::simdjson_result<simdjson::dom::element>;

// `parsed` is the result of a first try, which nearly always succeeds.
Parsed or_repaired(Parsed parsed, simdjson::dom::parser& parser, std::string_view text) {
  return parsed.error() == simdjson::SUCCESS ? parsed : parser.parse(repaired_json(text));
}

std::string_view text_or_empty(Parsed field) {
  std::string_view text;
  return field.get(text) == simdjson::SUCCESS ? text : std::string_view();
}

Response malformed_response(std::string how) { return {.failure = Failure::Broken, .failure_text = std::move(how)}; }

}  // namespace

ListWatch::ListWatch(Client& client, Collection collection, WatchHandlers handlers)
    : client_(client),
      collection_(std::move(collection)),
      handlers_(std::move(handlers)),
      // The list names no resource version, since a list that names one may be arbitrarily stale.
      pages_(client, request_with({{"limit", std::to_string(kPageSize)}}),
             [this](Response response) { on_page(std::move(response)); }),
      parser_(make_parser()),
      timer_(client.loop()) {
  timer_.set({}, [this] {
    start_list();
    take_step();
  });
}

ListWatch::~ListWatch() { client_.abandon(stream_); }

void ListWatch::start_list(Step step) {
  step_ = step;
  reported_empty_ = false;
  continue_token_.clear();
  handlers_.on_list_started();
}

void ListWatch::take_step() {
  if (step_ == Step::Watch) {
    request_watch();
  } else if (step_ == Step::WholeList) {
    request_whole_list();
  } else {
    pages_.fetch(continue_token_);
  }
}

Request ListWatch::request_with(Query query) const {
  const Resource& resource = collection_.resource;
  std::string selector = collection_.field_selector;
  if (!resource.name.empty()) selector += (selector.empty() ? "metadata.name=" : ",metadata.name=") + resource.name;
  if (!selector.empty()) query.emplace_back("fieldSelector", std::move(selector));
  if (!collection_.label_selector.empty()) query.emplace_back("labelSelector", collection_.label_selector);
  return {.connection = resource.label(), .path = resource.collection_path(), .query = std::move(query)};
}

void ListWatch::on_page(Response response) {
  if (!response.ok()) {
    recover_from(response);
    return;
  }
  response.body.reserve(response.body.size() + simdjson::SIMDJSON_PADDING);
  const auto page = or_repaired(parser_->parse(response.body), *parser_, response.body);
  const std::string_view version = text_or_empty(page["metadata"]["resourceVersion"]);
  if (version.empty()) {
    recover_from(malformed_response("the answer is not a Kubernetes list"));
    return;
  }
  if (step_ == Step::Probe) start_list();

  retry_backoff_.reset();  // Otherwise the pauses of a long list would add up until it expired.
  version_ = version;
  continue_token_ = text_or_empty(page["metadata"]["continue"]);
  if (continue_token_.empty()) step_ = Step::Watch;
  // The server works on the next step while we decode this page.
  take_step();
  client_.loop().transport().flush();

  if (simdjson::dom::array items; page["items"].get(items) == simdjson::SUCCESS) {
    for (const simdjson::dom::element item : items) handlers_.on_seen(item);
  }
  if (step_ == Step::Watch) {
    parser_ = make_parser();  // Events need far less memory than pages.
    handlers_.on_synced();
  }
}

void ListWatch::request_whole_list() {
  items_ = {};
  const auto on_end = [this](Response response) {
    if (response.ok()) response.body = items_.rest();
    on_page(std::move(response));
  };
  stream_ = client_.send(request_with({}),
                         {.on_data = [this](std::string_view piece) { on_list_data(piece); }, .on_end = on_end});
}

void ListWatch::on_list_data(std::string_view piece) {
  bool is_valid = true;
  items_.append(piece, [&](const std::string& text) {
    simdjson::dom::element item;
    is_valid = is_valid && or_repaired(parser_->parse(text), *parser_, text).get(item) == simdjson::SUCCESS;
    if (is_valid) handlers_.on_seen(item);
  });
  if (is_valid && items_.held_bytes() <= kLongestEvent) return;
  client_.abandon(stream_);
  recover_from(malformed_response("the answer is not a Kubernetes list"));
}

void ListWatch::request_watch() {
  const auto lifetime = std::chrono::duration_cast<seconds>(kShortestWatch * (1 + client_.loop().jitter()));
  Request request = request_with({{"watch", "true"},
                                  {"resourceVersion", version_},
                                  {"allowWatchBookmarks", "true"},
                                  {"timeoutSeconds", std::to_string(lifetime.count())}});
  request.deadline = lifetime + kHealthyWatch;
  lines_ = {};
  watch_started_ = client_.loop().now();
  stream_ = client_.send(std::move(request), {.on_data = [this](std::string_view piece) { on_watch_data(piece); },
                                              .on_end = [this](const Response& ending) { on_watch_end(ending); }});
  restart_silence_timer();
}

void ListWatch::restart_silence_timer() {
  timer_.set(kLongestSilence, [this] { break_off_watch({.status = status::kOk}); });
}

void ListWatch::note_working_watch() {
  retry_backoff_.reset();
  relist_backoff_.reset();
}

void ListWatch::on_watch_data(std::string_view piece) {
  restart_silence_timer();
  lines_.append(piece);
  while (const auto line = lines_.next()) {
    if (const auto error = apply_event(*line)) {
      break_off_watch(*error);
      return;
    }
  }
  if (lines_.unread_bytes() > kLongestEvent) break_off_watch(malformed_response("an event is longer than 64 MiB"));
}

std::optional<Response> ListWatch::apply_event(std::string_view line) {
  const auto event = or_repaired(parser_->parse(line.data(), line.size()), *parser_, line);
  const std::string_view type = text_or_empty(event["type"]);
  simdjson::dom::element object;
  if (event["object"].get(object) != simdjson::SUCCESS)
    return malformed_response("the answer is not a Kubernetes watch");
  if (type == "ERROR") return response_from_status(simdjson::minify(object));

  if (type == "ADDED" || type == "MODIFIED") handlers_.on_seen(object);
  if (type == "DELETED") handlers_.on_deleted(object);
  if (const auto version = text_or_empty(object["metadata"]["resourceVersion"]); !version.empty()) {
    if (version != version_) note_working_watch();
    version_ = version;
  }
  return std::nullopt;
}

void ListWatch::break_off_watch(const Response& why) {
  client_.abandon(stream_);
  on_watch_end(why);
}

void ListWatch::on_watch_end(const Response& response) {
  const bool lasted = client_.loop().now() - watch_started_ >= kHealthyWatch;
  if (lasted) {
    note_working_watch();
    reported_unavailable_ = false;
  }
  if (!response.ok()) {
    recover_from(response);
    return;
  }
  // An orderly end is normal: the time was up, or the server found us slow.
  timer_.set(lasted ? Duration() : retry_backoff_.next(client_.loop().jitter()), [this] { take_step(); });
}

void ListWatch::recover_from(const Response& response) {
  const std::string_view verb = step_ == Step::Watch ? "watch" : "list";
  if (collection_.optional && (response.status == status::kForbidden || response.status == status::kNotFound)) {
    become_unavailable(verb, response);
    return;
  }
  const bool outdated = version_is_unusable(response);
  // An outage often ends with an expired resource version. The outage's long pauses must not delay the new list, since
  // scheduling waits for it.
  Backoff& backoff = outdated ? relist_backoff_ : retry_backoff_;
  const Duration pause = backoff.next(client_.loop().jitter(), response.retry_after);
  timer_.set(pause, [this] { take_step(); });
  handlers_.on_error({outdated ? WatchError::Kind::Outdated : WatchError::Kind::Failed, verb, response, pause});
  // Pages can expire, and the server gives a whole list only a minute. So after a failure of either, the other is
  // tried.
  if (outdated && !continue_token_.empty()) {
    start_list(Step::WholeList);
  } else if (outdated || step_ == Step::WholeList) {
    start_list();
  }
}

void ListWatch::become_unavailable(std::string_view verb, const Response& response) {
  const Duration pause = relist_backoff_.next(client_.loop().jitter());
  timer_.set(pause, [this] { take_step(); });
  if (!std::exchange(reported_unavailable_, true)) {
    handlers_.on_error({WatchError::Kind::Unavailable, verb, response, pause});
  }
  // After a refused watch the objects are kept, until the next list says which exist.
  if (step_ != Step::Watch && !std::exchange(reported_empty_, true)) {
    handlers_.on_list_started();
    handlers_.on_synced();
  }
  step_ = Step::Probe;
  continue_token_.clear();
}

}  // namespace alicorn::kube
