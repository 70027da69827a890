#include "engine/commit/bind_window.h"

#include <utility>

namespace alicorn::engine {

std::size_t BindWindow::slow_binds_in(const std::string& namespace_name) const {
  const auto found = slow_namespaces_.find(namespace_name);
  return found == slow_namespaces_.end() ? 0 : found->second;
}

void BindWindow::sent(WriteId id, const PodSpecPtr& pod, Instant now) {
  const bool inside = !is_slow(*pod);
  recent_.emplace_hint(recent_.end(), id, Flight{.pod = pod, .sent = now, .inside = inside});
  if (inside) ++inside_;
}

void BindWindow::answered(WriteId id) {
  if (const auto recent = recent_.extract(id)) {
    if (recent.mapped().inside) --inside_;
    return;
  }
  const PodSpecPtr pod = std::move(slow_.extract(id).mapped());
  if (--slow_namespaces_.at(pod->namespace_name) == 0) slow_namespaces_.erase(pod->namespace_name);
}

void BindWindow::advance_to(Instant now) {
  while (!recent_.empty() && recent_.begin()->second.sent + kPatience <= now) {
    auto oldest = recent_.extract(recent_.begin());
    Flight& flight = oldest.mapped();
    if (flight.inside) --inside_;
    ++slow_namespaces_[flight.pod->namespace_name];
    slow_[oldest.key()] = std::move(flight.pod);
  }
}

}  // namespace alicorn::engine
