#include "codec/application_id.h"

#include <fmt/core.h>

namespace alicorn::codec {
namespace {

// The admission webhook runs before a pod has its UID, and writes this suffix in place of the UID.
constexpr std::string_view kUidToCome = "-uniqueautogen";

}  // namespace

std::string application_id(std::string_view given, const PodSpec& pod, const PodOptions& options) {
  std::string id = given.empty() ? generated_application_id(pod.namespace_name, options) : std::string(given);
  if (id.ends_with(kUidToCome)) id.replace(id.size() - kUidToCome.size(), kUidToCome.size(), "-" + pod.uid);
  return id;
}

// Both forms fit the 63 characters of a label value, even once the UID has been filled in.
std::string generated_application_id(std::string_view namespace_name, const PodOptions& options) {
  if (options.generate_unique_app_id) return fmt::format("{:.26}{}", namespace_name, kUidToCome);
  return fmt::format("{:.63}", fmt::format("yunikorn-{}-autogen", namespace_name));
}

}  // namespace alicorn::codec
