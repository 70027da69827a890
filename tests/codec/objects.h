#pragma once

#include <fmt/format.h>
#include <simdjson.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codec/decode.h"

namespace alicorn::codec {

// The parser is gone before the result is looked at, so under AddressSanitizer a result that points into it fails.
template <typename Decode>
auto decode_text(const std::string& json, Decode decode) {
  simdjson::dom::parser parser;
  return decode(parser.parse(json).value());
}

inline std::string json_string(const std::string& text) { return boost::json::serialize(boost::json::string(text)); }

// Each has its number in place of any "#".
inline std::string numbered(std::size_t count, const std::string& item) {
  std::vector<std::string> items(count, item);
  for (std::size_t n = 0; n < count; ++n) {
    if (const std::size_t at = item.find('#'); at != std::string::npos) items[n].replace(at, 1, std::to_string(n + 1));
  }
  return fmt::to_string(fmt::join(items, ","));
}

inline std::string gang_annotations(const std::string& groups, const std::string& policy) {
  return R"("yunikorn.apache.org/task-groups": )" + json_string(groups) +
         R"(, "yunikorn.apache.org/schedulingPolicyParameters": )" + json_string(policy);
}

// A pod of ours. Each part holds further members of the object of that name.
struct TestPod {
  std::string metadata;
  std::string spec;
  std::string status;
  std::string scheduler = "yunikorn";
  std::string namespace_name = "team";
  PodOptions options;

  std::string json() const {
    const auto and_then = [](const std::string& members) { return members.empty() ? "" : "," + members; };
    return R"({"metadata": {"name": "p", "uid": "u-1", "namespace": )" + json_string(namespace_name) +
           and_then(metadata) + R"(}, "spec": {"schedulerName": )" + json_string(scheduler) + and_then(spec) +
           R"(}, "status": {)" + status + "}}";
  }
};

inline Fact fact_of(const TestPod& pod) {
  return decode_text(pod.json(), [&pod](const auto& element) { return decode_pod(element, pod.options); });
}

inline PodSpec decoded(const TestPod& pod) { return *std::get<PodSeen>(fact_of(pod)).spec; }

}  // namespace alicorn::codec
