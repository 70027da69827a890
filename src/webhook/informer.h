#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "json/json.h"
#include "kube/list_watch.h"
#include "kube/sync_error.h"
#include "webhook/review/cluster_state.h"

namespace alicorn::webhook {

struct InformerHandlers {
  std::function<void()> on_changed;
  std::function<void(const kube::SyncError&)> on_error;
};

// Watches a collection, and caches a decoded value for each object that matters. During a relist, the last complete
// list stays in use.
template <typename Value>
class Informer {
 public:
  // Returns nullopt for an object that does not matter.
  using Decode = std::optional<Value> (*)(Json object);

  Informer(kube::Client& client, const kube::Resource& resource, Decode decode, InformerHandlers handlers,
           std::string label_selector = {})
      : handlers_(std::move(handlers)),
        watch_(client, {.resource = resource, .label_selector = std::move(label_selector)},
               {.on_list_started = [this] { listing_.emplace(); },
                .on_synced = [this] { finish_list(); },
                .on_seen = [this, decode](const auto& object) { set(object, decode(Json(object))); },
                .on_deleted = [this](const auto& object) { set(object, std::nullopt); },
                .on_error =
                    [this, resource](const kube::WatchError& error) {
                      if (error.kind != kube::WatchError::Kind::Failed) return;
                      handlers_.on_error(kube::sync_error_of(error.verb, resource, error.response));
                    }}) {}

  // Returns nullopt until the first list is complete.
  const std::optional<ByName<Value>>& values() const { return values_; }

 private:
  void finish_list() {
    values_ = std::exchange(listing_, std::nullopt);
    handlers_.on_changed();
  }

  void set(const simdjson::dom::element& object, std::optional<Value> value) {
    ByName<Value>& values = listing_ ? *listing_ : *values_;
    const std::string name = Json(object)["metadata"]["name"].string();
    if (value) {
      values.insert_or_assign(name, *std::move(value));
    } else if (values.erase(name) == 0) {
      return;
    }
    if (!listing_) handlers_.on_changed();
  }

  InformerHandlers handlers_;
  std::optional<ByName<Value>> values_;
  std::optional<ByName<Value>> listing_;
  kube::ListWatch watch_;
};

}  // namespace alicorn::webhook
