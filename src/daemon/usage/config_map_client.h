#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/sorted_map.h"
#include "kube/client.h"
#include "usage/book.h"

namespace alicorn::usage {

struct StoreError {
  enum class Kind : std::uint8_t {
    NotLeading,  // The Lease does not cover a write at the moment.
    Conflict,    // What was read is out of date.
    Transient,
    Forbidden,
    Newer,
    NoSpareName,  // For a damaged ConfigMap.
  };

  Kind kind = Kind::Transient;
  std::string message;  // The cause and the fix.
};

template <typename Value>
using OrStoreError = std::expected<Value, StoreError>;

struct Content {
  StringMap texts;
  SortedMap<Packed> files;

  bool empty() const { return texts.empty() && files.empty(); }
  bool operator==(const Content& other) const;
};

struct StoredMap {
  std::string resource_version;  // Empty if there is no such ConfigMap.
  Content content;
};

// Reads and writes the store's ConfigMaps, and waits for each answer. Call it on any thread but the client's own.
class ConfigMapClient {
 public:
  // Returns the time by which a write that starts now must have ended, or nullopt if none may start.
  using WriteLimit = std::function<std::optional<kube::Moment>()>;

  ConfigMapClient(kube::Client& client, std::string namespace_name, WriteLimit write_limit, std::stop_token stop);

  OrStoreError<StoredMap> get(const std::string& name) const;
  // Fails with a Conflict unless `known` is still what the server has. Only what differs from it is sent.
  OrStoreError<void> replace(const std::string& name, StoredMap& known, Content wanted) const;

  // "The ConfigMap default/alicorn-usage"
  std::string describe(std::string_view name) const;

 private:
  OrStoreError<StoredMap> patch(const std::string& name, kube::Request request) const;
  kube::Response send(const std::string& name, kube::Request request) const;
  StoreError error_of(std::string_view verb, const std::string& name, const kube::Response& response) const;

  kube::Client& client_;
  std::string namespace_name_;
  WriteLimit write_limit_;
  std::stop_token stop_;
};

}  // namespace alicorn::usage
