#pragma once

#include <cstddef>
#include <expected>
#include <functional>
#include <string>
#include <vector>

#include "kube/backoff.h"
#include "kube/client.h"
#include "kube/event_loop.h"
#include "kube/request.h"
#include "kube/resource.h"

namespace alicorn::kube {

struct Permission {
  std::string verb;
  Resource resource;
};

// Asks the server which of some permissions we lack. This stores nothing, and every account may do it by default.
class AccessReview {
 public:
  // The permissions that are denied, in the order given; or else the answer that prevented a verdict.
  using Verdict = std::expected<std::vector<Permission>, Response>;

  // The review retries after any number of 429s, and after a few server errors. `on_verdict` runs once.
  AccessReview(Client& client, std::string connection, std::vector<Permission> wanted,
               std::function<void(const Verdict&)> on_verdict);

 private:
  void ask();
  void on_answer(Response response);

  Client& client_;
  std::string connection_;
  std::vector<Permission> wanted_;
  std::function<void(const Verdict&)> on_verdict_;

  std::size_t answered_ = 0;
  std::vector<Permission> denied_;
  int server_errors_ = 0;  // Consecutive errors.
  Backoff backoff_;
  Timer timer_;
};

}  // namespace alicorn::kube
