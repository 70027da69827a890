#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/request.h"

namespace alicorn::kube {

// Fetches the pages of a list, and reads one ahead: the API server encodes a page on one core, and names the next page
// in its first bytes. What was read ahead is only a guess, and is dropped unless it is the page that is asked for next.
class PageFetcher {
 public:
  // `list` is the request for the first page. `on_page` gets each answer, a failure too, and may call fetch().
  PageFetcher(Client& client, Request list, std::function<void(Response)> on_page);
  PageFetcher(const PageFetcher&) = delete;
  PageFetcher& operator=(const PageFetcher&) = delete;
  ~PageFetcher();

  // The first page has an empty token. One page is asked for at a time, and none is answered before this returns.
  void fetch(const std::string& token);

 private:
  struct Page {
    std::string token;
    RequestId request{};
    std::string next_token;
    std::optional<Response> early_answer;
  };

  std::unique_ptr<Page> send(const std::string& token);
  void read_ahead();
  void drop_read_ahead();
  void hand_over(Response answer);

  Client& client_;
  const Request list_;
  const std::function<void(Response)> on_page_;
  std::unique_ptr<Page> wanted_;
  std::unique_ptr<Page> ahead_;
  std::size_t page_bytes_ = 0;  // Buffers of one size reuse each other's memory, where growing ones would scatter it.
  Timer soon_;
};

}  // namespace alicorn::kube
