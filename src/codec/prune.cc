#include "codec/prune.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "codec/keys.h"
#include "config/read_settings.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kMetadataPaths =
    "name namespace uid resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds "
    "labels ownerReferences.kind ownerReferences.uid ownerReferences.controller";

bool is_scheduling_annotation(std::string_view key) {
  return key.starts_with("yunikorn.apache.org/") || key.starts_with("internal.yunikorn.apache.org/") ||
         key.starts_with("alicorn.") || key.starts_with("kueue.x-k8s.io/pod") || key == kVolcanoGroupKey ||
         key == kVolcanoTaskKey || key == kJobSetExclusiveKey || key == kLeaderWorkerExclusiveKey ||
         key == "volume.kubernetes.io/selected-node" || key == "volume.beta.kubernetes.io/storage-class" ||
         key == "pv.kubernetes.io/bind-completed" || key == kExtendedClaimKey;
}

// Which fields of a value stay. With neither `fields` nor `keeps_key`, all do.
struct FieldFilter {
  std::map<std::string, FieldFilter, std::less<>> fields;
  std::function<bool(std::string_view)> keeps_key;

  FieldFilter& at(std::string_view path) {
    FieldFilter* filter = this;
    for (const std::string& field :
         std::vector<std::string>(absl::StrSplit(std::string(path), '.', absl::SkipEmpty()))) {
      filter = &filter->fields[field];
    }
    return *filter;
  }

  void keep(std::string_view paths) {
    for (const std::string& path : std::vector<std::string>(absl::StrSplit(std::string(paths), ' '))) at(path);
  }

  const FieldFilter* for_field(std::string_view key) const {
    static const FieldFilter whole;
    if (keeps_key != nullptr) return keeps_key(key) ? &whole : nullptr;
    const auto found = fields.find(key);
    return found == fields.end() ? nullptr : &found->second;
  }
};

void append_filtered(Json value, const FieldFilter& filter, std::string& out);

// Each with a comma in front, unless it opens the object.
void append_fields(Json object, const FieldFilter& filter, std::string& out) {
  for (const auto [key, value] : object.fields()) {
    const FieldFilter* inner = filter.for_field(key);
    if (inner == nullptr || !value) continue;
    out += (out.ends_with('{') ? "" : ",") + boost::json::serialize(boost::json::string_view(key)) + ':';
    append_filtered(value, *inner, out);
  }
}

void append_filtered(Json value, const FieldFilter& filter, std::string& out) {
  if (value && filter.fields.empty() && filter.keeps_key == nullptr) {
    out += simdjson::minify(value.element());
  } else if (value.is_array()) {
    out += '[';
    for (const Json item : value.items()) {
      if (!out.ends_with('[')) out += ',';
      append_filtered(item, filter, out);
    }
    out += ']';
  } else {
    out += '{';
    append_fields(value, filter, out);
    out += '}';
  }
}

std::string filtered_object(std::string_view api_version, std::string_view kind, Json object,
                            const FieldFilter& filter) {
  std::string out = fmt::format(R"({{"apiVersion":"{}","kind":"{}")", api_version, kind);
  append_fields(object, filter, out);
  return out + '}';
}

std::map<Source, FieldFilter> make_filters() {
  std::map<Source, FieldFilter> filters;
  for (const Kind& kind : watched_kinds()) {
    FieldFilter& filter = filters[kind.source];
    filter.at("metadata").keep(kMetadataPaths);
    filter.at("metadata.annotations").keeps_key = is_scheduling_annotation;
    for (const auto& [below, paths] : kind.kept) filter.at(below).keep(paths);
  }
  filters[Source::Jobs].at("spec.template.metadata.annotations").keeps_key = is_scheduling_annotation;
  return filters;
}

}  // namespace

std::string pruned(const Kind& kind, const simdjson::dom::element& object) {
  static const std::map<Source, FieldFilter> filters = make_filters();
  const std::string api_version = fmt::format("{}{}{}", kind.group, kind.group.empty() ? "" : "/", kind.version);
  return filtered_object(api_version, kind.name, Json(object), filters.at(kind.source));
}

std::string pruned_config_map(const simdjson::dom::element& config_map, std::string_view file_key) {
  const auto is_scheduling_entry = [file_key](std::string_view key) {
    if (key.ends_with(".gz")) key.remove_suffix(3);
    return key == file_key || is_scheduling_setting(key);
  };
  FieldFilter filter;
  filter.keep("metadata.name metadata.namespace");
  filter.at("data").keeps_key = filter.at("binaryData").keeps_key = is_scheduling_entry;
  return filtered_object("v1", "ConfigMap", Json(config_map), filter);
}

}  // namespace alicorn::codec
