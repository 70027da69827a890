#include <fmt/core.h>

#include <string>

#include "config/plain_values.h"
#include "config/quantity.h"
#include "config/review/warnings.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

// Old versions of YuniKorn took a bare number for megabytes and for millicores.
constexpr Amount kLeastLikelyBytes = Amount{16} << 20;
constexpr Amount kLeastUnlikelyCores = 1000;

void warn_of_resource_name(const std::string& name, int line, Problems& warnings) {
  if (can_be_requested(name)) return;
  const std::string folded = lower_case(name);
  std::string fix = suggest(name, kStandardResources);
  if (folded.starts_with("cpu") || folded.starts_with("core"))
    fix = "Write vcore, which is what a pod's cpu counts as.";
  if (folded.starts_with("gpu")) fix = "Write the name that pods ask for, such as nvidia.com/gpu.";
  warnings.add(line, fmt::format("No pod asks for a resource named {}, so this has no effect.", in_quotes(name)), fix);
}

void warn_of_amounts(const WrittenMap& amounts, Problems& warnings) {
  for (const auto& [name, written] : amounts.value) {
    warn_of_resource_name(name, written.line, warnings);
    const Amount bare = parse_decimal<Amount>(trimmed(written.value)).value_or(0);
    if (name == kMemory && bare > 0 && bare < kLeastLikelyBytes) {
      warnings.add(written.line, fmt::format("memory: {0} means {0} bytes.", bare),
                   fmt::format("Add a unit, as in {0}Mi or {0}Gi.", bare));
    }
    if (name == kVcore && bare >= kLeastUnlikelyCores) {
      warnings.add(written.line, fmt::format("vcore: {0} means {0} whole cores.", bare),
                   fmt::format("Write {0}m for thousandths of a core, or {0}000m if you do mean so many.", bare));
    }
  }
}

void warn_of_quota(const WrittenResources& resources, std::string_view owner, Problems& warnings) {
  warn_of_amounts(resources.max, warnings);
  warn_of_amounts(resources.guaranteed, warnings);
  const ResourceMap max = amounts_of(resources.max);
  if (!max.empty() && max.size() == resources.max.value.size() && !has_positive_amount(max)) {
    warnings.add(resources.max.line, fmt::format("The max of {} has only zeros, so it limits nothing.", owner),
                 "Add a positive amount of another resource, and the zeros will bar theirs.");
  }
}

}  // namespace

void warn_of_resources(const WrittenPartition& partition, Problems& warnings) {
  for (const auto& [name, weight] : partition.resource_weights) warn_of_resource_name(name, weight.line, warnings);
  for_each_queue(partition.root, [&](const WrittenQueue& queue, const std::string& path) {
    warn_of_quota(queue.resources, path, warnings);
    warn_of_quota(queue.child_template.resources, "the childtemplate of " + path, warnings);
    for (const WrittenLimit& limit : queue.limits) warn_of_amounts(limit.max_resources, warnings);
  });
}

}  // namespace alicorn
