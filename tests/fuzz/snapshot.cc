#include <simdjson.h>

#include <algorithm>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "base/check.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "plan/snapshot/read_snapshot.h"
#include "plan/snapshot/yaml_to_json.h"

namespace alicorn::fuzz {
namespace {

// The reader would stop at a malformed document without a word, and lose the objects after it.
bool is_json_stream(const std::string& text) {
  const simdjson::padded_string padded(text);
  simdjson::dom::parser parser;
  simdjson::dom::document_stream documents;
  if (parser.parse_many(padded, text.size()).get(documents) != simdjson::SUCCESS) return false;
  for (auto document : documents) {
    if (document.error() != simdjson::SUCCESS) return false;
  }
  return documents.truncated_bytes() == 0;
}

void check_objects(const std::vector<Fact>& objects) {
  std::set<std::string_view> namespaces;
  for (const Fact& object : objects) {
    if (const auto* seen = std::get_if<NamespaceSeen>(&object)) namespaces.insert(seen->spec->name);
    if (const auto* seen = std::get_if<NodeSeen>(&object)) check(!seen->spec->name.empty(), "a node has a name");
  }
  std::set<std::string_view> uids;
  for (const Fact& object : objects) {
    const auto* seen = std::get_if<PodSeen>(&object);
    if (seen == nullptr) continue;
    check(!seen->spec->uid.empty() && uids.insert(seen->spec->uid).second, "a pod has a UID of its own");
    check(namespaces.contains(seen->spec->namespace_name), "a pod's namespace is there");
  }
}

}  // namespace

bool feed_snapshot(std::string_view input) {
  if (const auto json = plan::yaml_to_json(input)) check(json->empty() || is_json_stream(*json), "YAML becomes JSON");

  const auto snapshot = plan::read_snapshot(std::string(input));
  if (!snapshot) {
    check(has_cause_and_fix(snapshot.error()), "a refusal has a cause and a fix");
    return false;
  }
  check(snapshot->configuration != nullptr, "some configuration is in force");
  check(std::ranges::all_of(snapshot->notes, is_message), "a note has a message");
  check_objects(snapshot->objects);
  return true;
}

}  // namespace alicorn::fuzz
