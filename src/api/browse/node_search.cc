#include "api/browse/node_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include "api/browse/answers.h"
#include "api/query.h"
#include "base/object_key.h"
#include "model/node_state.h"

namespace alicorn::api::browse {
namespace {

// Each part has a space on both sides, so that a whole label can be told from the start of a longer one.
std::string searchable_text_of(const NodeRow& node) {
  std::string text = fmt::format(" {} {} ", node.spec->name, fmt::join(describe(state_of(node)), " "));
  for (const auto& [key, value] : node.spec->labels) text.append(key).append("=").append(value).append(" ");
  return lower_case(text);
}

bool has_label(const std::string& text, const std::string& word) {
  const std::string label = word.ends_with('=') ? word : word + ' ';
  return text.contains(' ' + label) || text.contains('/' + label);
}

bool is_named(const PodSpec& pod, std::string_view word) {
  return pod.name == name_in(word) && (!word.contains('/') || pod.namespace_name == namespace_in(word));
}

bool has_pod(const ClusterView& view, const NodeRow& node, const std::string& word) {
  const auto is_meant = [&](RowIndex index) {
    const PodRow& pod = view.pods[index];
    if (is_named(*pod.spec, word)) return true;
    if (!pod.application) return false;
    const std::string& id = view.applications[*pod.application].id;
    return id.size() == word.size() && lower_case(id) == word;
  };
  return std::ranges::any_of(node.pods, is_meant) || std::ranges::any_of(node.nominees, is_meant);
}

bool is_found_by(const std::vector<std::string>& words, const ClusterView& view, const NodeRow& node) {
  const std::string text = searchable_text_of(node);
  return std::ranges::all_of(words, [&](const std::string& word) {
    return (word.contains('=') ? has_label(text, word) : text.contains(word)) || has_pod(view, node, word);
  });
}

}  // namespace

std::vector<RowIndex> nodes_found(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::vector<std::string>& words = request.search().words();
  std::vector<RowIndex> found;
  for (RowIndex node = 0; node < view.nodes.size(); ++node) {
    if (words.empty() || is_found_by(words, view, view.nodes[node])) found.push_back(node);
  }
  return found;
}

bool ApplicationNodes::contains(RowIndex node) const {
  return std::ranges::binary_search(running, node) || std::ranges::binary_search(held, node);
}

ApplicationNodes nodes_of_application(const BrowseRequest& request) {
  const std::string_view id = request.text("application");
  const ApplicationRow* application = id.empty() ? nullptr : find_application(request.view(), id);
  if (application == nullptr) return {};
  std::set<RowIndex> running;
  std::set<RowIndex> held;
  for (const RowIndex index : application->pods) {
    const PodRow& pod = request.view().pods[index];
    if (pod.node) (pod.spec->membership->placeholder ? held : running).insert(*pod.node);
    if (pod.nomination && pod.nomination->node) held.insert(*pod.nomination->node);
  }
  return {{running.begin(), running.end()}, {held.begin(), held.end()}};
}

}  // namespace alicorn::api::browse
