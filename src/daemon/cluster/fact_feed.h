#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "kube/event_loop.h"
#include "model/facts.h"

namespace alicorn::cluster {

// Gathers the facts of one iteration of the I/O loop, so that the engine wakes once for them all.
class FactFeed {
 public:
  using Sink = std::function<void(std::vector<Fact>)>;

  FactFeed(kube::EventLoop& loop, Sink sink) : sink_(std::move(sink)), end_of_iteration_(loop) {}

  void add(Fact fact) {
    batch_.push_back(std::move(fact));
    if (!end_of_iteration_.is_set()) end_of_iteration_.set({}, [this] { flush(); });
  }

  void flush() {
    end_of_iteration_.cancel();
    sink_(std::exchange(batch_, {}));
  }

 private:
  Sink sink_;
  std::vector<Fact> batch_;
  kube::Timer end_of_iteration_;
};

}  // namespace alicorn::cluster
