#include "plan/snapshot/snapshot_text.h"

#include <simdjson.h>

#include <cstddef>
#include <utility>

#include "plan/snapshot/yaml_to_json.h"

namespace alicorn::plan {
namespace {

// The API server leaves the kind out of a PodList's items, and kubectl puts it in.
void visit_with_items(Json object, std::string_view implied_kind, std::string_view implied_version,
                      const SnapshotText::Visitor& visit) {
  constexpr std::string_view kList = "List";
  const std::string_view kind = object["kind"] ? object["kind"].text() : implied_kind;
  const std::string_view api_version = object["apiVersion"] ? object["apiVersion"].text() : implied_version;
  if (object.is_object()) visit(kind, api_version, object);
  const bool is_list = kind.ends_with(kList);
  for (const Json item : (is_list ? object["items"] : object).items()) {
    visit_with_items(item, is_list ? kind.substr(0, kind.size() - kList.size()) : "", api_version, visit);
  }
}

}  // namespace

SnapshotText::SnapshotText(std::string json) : json_(std::move(json)) { json_.append(simdjson::SIMDJSON_PADDING, ' '); }

std::expected<SnapshotText, ConfigProblem> SnapshotText::parse(std::string text) {
  const std::size_t size = text.size();
  SnapshotText as_json(std::move(text));
  bool only_objects = true;
  if (as_json.for_each_document([&](Json document) { only_objects &= document.is_object(); }) && only_objects) {
    return as_json;
  }
  // JSON is YAML too, and the YAML parser can name the line of an error.
  auto json = yaml_to_json(std::string_view(as_json.json_).substr(0, size));
  if (!json) return std::unexpected(json.error());
  return SnapshotText(std::move(*json));
}

bool SnapshotText::for_each_document(const std::function<void(Json)>& visit) const {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view text(json_.data(), json_.size() - simdjson::SIMDJSON_PADDING);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  simdjson::dom::parser parser;
  simdjson::dom::document_stream documents;
  if (parser.parse_many(text.data(), text.size(), text.size()).get(documents) != simdjson::SUCCESS) return false;
  bool any = false;
  for (auto parsed : documents) {
    simdjson::dom::element document;
    if (std::move(parsed).get(document) != simdjson::SUCCESS) return false;
    visit(Json(document));
    any = true;
  }
  return any && documents.truncated_bytes() == 0;
}

void SnapshotText::for_each_object(const Visitor& visit) const {
  for_each_document([&](Json document) { visit_with_items(document, "", "", visit); });
}

}  // namespace alicorn::plan
