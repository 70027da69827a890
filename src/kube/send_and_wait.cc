#include "kube/send_and_wait.h"

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace alicorn::kube {

std::vector<Response> send_and_wait(Client& client, std::vector<Request> requests, const std::stop_token& stop) {
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::vector<Response> responses;
    std::size_t awaited = 0;
  };
  const auto mailbox = std::make_shared<Mailbox>();
  mailbox->responses.assign(requests.size(), {.failure = Failure::Broken, .failure_text = "the program is stopping"});
  mailbox->awaited = requests.size();
  client.loop().post([&client, mailbox, requests = std::move(requests)]() mutable {
    for (std::size_t i = 0; i < requests.size(); ++i) {
      client.send(std::move(requests[i]), {.on_end = [mailbox, i](Response response) {
                    const std::scoped_lock lock(mailbox->mutex);
                    mailbox->responses[i] = std::move(response);
                    --mailbox->awaited;
                    mailbox->changed.notify_one();
                  }});
    }
  });

  std::unique_lock lock(mailbox->mutex);
  if (mailbox->changed.wait(lock, stop, [&] { return mailbox->awaited == 0; })) return std::move(mailbox->responses);
  return mailbox->responses;  // Copied, since a late answer may still be delivered.
}

}  // namespace alicorn::kube
