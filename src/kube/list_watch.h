#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "kube/backoff.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/line_splitter.h"
#include "kube/list_splitter.h"
#include "kube/page_fetcher.h"
#include "kube/request.h"
#include "kube/resource.h"

namespace simdjson::dom {
class element;
class parser;
}  // namespace simdjson::dom

namespace alicorn::kube {

struct Collection {
  Resource resource;
  std::string field_selector;
  // An optional collection that is forbidden or not served reads as empty until that changes.
  bool optional = false;
  std::string label_selector;
};

struct WatchError {
  enum class Kind : std::uint8_t {
    Failed,       // The same step will be tried again.
    Outdated,     // The server cannot resume from our version, so a new list follows.
    Unavailable,  // An optional collection is forbidden or not served. This is reported once, however long it lasts.
  };

  Kind kind;
  std::string_view verb;  // "list" or "watch".
  const Response& response;
  Duration pause;
};

// An object is valid only during the call. No handler may destroy the ListWatch.
struct WatchHandlers {
  // Any object that is not seen between this call and on_synced is gone. A list may restart before it is complete.
  std::function<void()> on_list_started;
  std::function<void()> on_synced;
  std::function<void(const simdjson::dom::element&)> on_seen;
  std::function<void(const simdjson::dom::element&)> on_deleted;
  std::function<void(const WatchError&)> on_error;
};

// Follows a collection for ever, on a connection of its own: lists it page by page, watches it from there, resumes
// when the watch ends, and lists again when it must. It keeps no objects, and can be destroyed at any time.
class ListWatch {
 public:
  ListWatch(Client& client, Collection collection, WatchHandlers handlers);
  ListWatch(const ListWatch&) = delete;
  ListWatch& operator=(const ListWatch&) = delete;
  ~ListWatch();

 private:
  enum class Step : std::uint8_t {
    List,
    WholeList,  // A list in one answer, after a paged list took so long that it expired.
    Watch,
    Probe,  // A list of an unavailable collection. The handlers hear of it only if it succeeds.
  };

  void start_list(Step step = Step::List);
  void take_step();
  Request request_with(Query query) const;

  void on_page(Response response);
  void request_whole_list();
  void on_list_data(std::string_view piece);

  void request_watch();
  void on_watch_data(std::string_view piece);
  std::optional<Response> apply_event(std::string_view line);
  void on_watch_end(const Response& response);
  void break_off_watch(const Response& why);
  void restart_silence_timer();
  void note_working_watch();

  void recover_from(const Response& response);
  void become_unavailable(std::string_view verb, const Response& response);

  Client& client_;
  const Collection collection_;
  const WatchHandlers handlers_;

  Step step_ = Step::List;
  std::string continue_token_;
  std::string version_;
  PageFetcher pages_;
  RequestId stream_{};  // The request of the watch, or of the whole list.
  Moment watch_started_;
  bool reported_unavailable_ = false;
  bool reported_empty_ = false;

  std::unique_ptr<simdjson::dom::parser> parser_;
  LineSplitter lines_;
  ListSplitter items_;
  Backoff retry_backoff_;   // The pause before a step is retried. Any progress resets it.
  Backoff relist_backoff_;  // The pause before a costly new list. Only a working watch resets it.
  Timer timer_;             // Ends a pause, or a watch that has fallen silent.
};

}  // namespace alicorn::kube
