#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "daemon/usage/config_map_client.h"
#include "model/history.h"
#include "usage/book.h"

namespace alicorn::usage {

// Lays usage and history out in ConfigMaps, as docs/usage.md describes. Every write replaces totals, and is on the
// condition that the ConfigMap is as it was last seen. So a write can be repeated, and a late one changes nothing.
class Store {
 public:
  using Warn = std::function<void(const std::string&)>;

  struct Loaded {
    std::optional<Book> book;           // Unset if nothing is stored.
    std::optional<std::string> writer;  // Unset if today's totals are absent or damaged.
  };

  Store(ConfigMapClient client, Warn warn) : client_(std::move(client)), warn_(std::move(warn)) {}

  // Both must have succeeded before anything is saved, and again after a Conflict.
  OrStoreError<std::optional<History>> load_history();
  OrStoreError<Loaded> load_usage();

  OrStoreError<void> save_usage(const Book& book, const std::string& writer);
  OrStoreError<void> save_history(std::string packed);

 private:
  struct Entry {
    StoredMap stored;
    bool is_damaged = false;
  };

  // `read` is given each file, and says whether it is sound.
  OrStoreError<void> load(const std::string& name, const std::function<bool(const std::string&, const Packed&)>& read);
  OrStoreError<void> save(const std::string& name, SortedMap<Packed> files);
  OrStoreError<void> set_aside(const std::string& name, const Content& damaged);

  ConfigMapClient client_;
  Warn warn_;
  std::map<std::string, Entry> entries_;
};

}  // namespace alicorn::usage
