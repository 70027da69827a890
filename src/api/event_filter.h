#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <string>

#include "api/event_log.h"
#include "base/sorted_map.h"
#include "model/record_words.h"

namespace alicorn::api {

// Which events a caller asks for. Names match whole, and an empty one matches every event.
struct EventFilter {
  // The error names the parameter and its choices.
  static std::expected<EventFilter, std::string> of(const StringMap& query);

  bool matches(const Record& record) const;
  // An ID may pass from one namespace to another. This keeps to all the runs of the namespace that had it last.
  // `visible` gives a record as the caller may see it.
  void keep_to_latest_owner(const EventLog::Records& records,
                            const std::function<std::optional<Record>(const Record&)>& visible);

  std::string kind;  // With `name`, of the event's own object.
  std::string name;
  std::string application;  // Its own events, those of its pods, and the preemptions that it caused.
  std::string owner;        // The namespace of that application. Empty for any.
  std::string namespace_name;
  std::string pod;    // "name" or "namespace/name".
  std::string queue;  // The events of its subtree, and of the applications, pods and limits in that.
  std::string node;   // Its own events, and those of the pods on it.
  RecordLevel least = RecordLevel::Detail;
  RecordLevel most = RecordLevel::Error;
};

}  // namespace alicorn::api
