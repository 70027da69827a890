#include "engine/state/queue_tree.h"

#include <ranges>
#include <string>
#include <utility>

#include "config/queue_properties.h"
#include "engine/state/totals.h"

namespace alicorn::engine {
namespace {

// The path of the child of `queue` that lies on the way to `path`.
std::string_view next_level(const Queue& queue, std::string_view path) {
  return path.substr(0, path.find('.', queue.path.size() + 1));
}

Quota quota_of(const Queue& queue) { return {queue.max.to_map(), queue.guaranteed.to_map(), queue.max_applications}; }

Quota overlaid(Quota quota, const NamespaceSpec& space) {
  if (!space.quota.max.empty() || !space.quota.guaranteed.empty()) {
    quota.max = space.quota.max;
    quota.guaranteed = space.quota.guaranteed;
  }
  if (space.quota.max_applications != 0) quota.max_applications = space.quota.max_applications;
  return quota;
}

bool is_named_after(const Queue& leaf, const NamespaceSpec& space) {
  return std::string_view(leaf.path).substr(leaf.path.rfind('.') + 1) == space.name;
}

// A namespace that uses the queue of its own name is alone in setting its quota. Otherwise any tenant who may submit
// there could put its own quota on that neighbour.
bool takes_quota_of(const NamespaceSpec& space, const Queue& leaf) {
  return !leaf.config && leaf.path != kRecoveryQueue && (!leaf.used_by_namesake || is_named_after(leaf, space));
}

Quota quota_under(const NamespaceSpec& space, const Queue& leaf) {
  if (!takes_quota_of(space, leaf)) return quota_of(leaf);
  // An annotation that is absent undoes only what the same namespace set, or what a guest of its queue did.
  const bool replaces =
      leaf.quota_namespace == space.name || (!leaf.quota_namespace.empty() && is_named_after(leaf, space));
  if (!replaces) return overlaid(quota_of(leaf), space);
  return overlaid(leaf.made_from ? leaf.made_from->quota : Quota{}, space);
}

template <typename QueueType>
std::vector<QueueType*> subtree_of(QueueType& top) {
  std::vector<QueueType*> queues = {&top};
  for (std::size_t i = 0; i < queues.size(); ++i) {
    for (const auto& [path, child] : queues[i]->children) queues.push_back(child.get());
  }
  return queues;
}

}  // namespace

std::shared_ptr<const ChildTemplate> child_template_of(const Queue& parent) {
  for (const Queue& queue : PathToRoot(parent)) {
    if (queue.config) return queue.config->child_template;
  }
  return nullptr;
}

QueueTree::QueueTree(ResourceNames& names, QueueListener& listener, Journal& journal)
    : names_(names), listener_(listener), journal_(journal), root_{.path = std::string(kRootQueue), .is_leaf = false} {}

const Queue& QueueTree::nearest(std::string_view path) const {
  const Queue* queue = &root_;
  while (queue->path.size() < path.size()) {
    const auto child = queue->children.find(next_level(*queue, path));
    if (child == queue->children.end()) break;
    queue = child->second.get();
  }
  return *queue;
}

ChildTemplate QueueTree::settings_on_entry(std::string_view path, const NamespaceSpec& space) const {
  const Queue& queue = nearest(path);
  if (queue.path == path) return {.quota = quota_under(space, queue), .properties = queue.properties};
  const std::shared_ptr<const ChildTemplate> child_template = child_template_of(queue);
  ChildTemplate settings = child_template ? *child_template : ChildTemplate();
  settings.quota = overlaid(settings.quota, space);
  return settings;
}

std::vector<Queue*> QueueTree::all() { return subtree_of(root_); }

std::vector<const Queue*> QueueTree::all() const { return subtree_of(root_); }

void QueueTree::configure(const std::shared_ptr<const QueueFile>& file) {
  const std::vector<Queue*> before = all();
  // Listing a queue is what makes it active, so exactly those that the file leaves out stay draining.
  for (Queue* queue : before) queue->draining = queue->config != nullptr;
  configure_queue(root_, {file, &file->default_partition().root});
  for (Queue* queue : before) {
    if (!queue->config) inherit_policies(*queue);
  }
  for (Queue* queue : std::views::reverse(before)) remove_if_unwanted(*queue);
}

void QueueTree::configure_queue(Queue& queue, const std::shared_ptr<const QueueConfig>& config) {
  const bool is_new = !queue.config && queue.applications.empty() && queue.children.empty();
  if (is_new) journal_.queue_listed(queue.path, /*is_dynamic=*/false, RecordChange::Add);
  if (!is_new && queue.is_leaf == config->is_parent) {
    journal_.queue_set(queue, RecordDetail::QueueType, {}, queue.is_leaf ? "leaf queue: false" : "leaf queue: true");
  }
  journal_.limits_changed(queue.path, queue.config.get(), config.get());
  queue.config = config;
  queue.made_from = nullptr;
  queue.quota_namespace.clear();
  queue.used_by_namesake = false;
  queue.draining = false;
  queue.is_leaf = !config->is_parent;
  set_properties(queue, config->properties);
  totals::refresh_priority(queue);
  set_quota(queue, config->quota);
  for (const QueueConfig& child : config->children) configure_queue(child_of(queue, child.path), {config, &child});
}

void QueueTree::set_capacity(const Resources& capacity) {
  if (root_.max == capacity) return;
  root_.max = capacity;
  journal_.queue_set(root_, RecordDetail::QueueMax, capacity);
  listener_.queue_changed(root_);
}

Queue& QueueTree::ensure(std::string_view path) {
  Queue* queue = &root_;
  bool created = false;
  while (queue->path.size() < path.size()) {
    if (created) queue->is_leaf = false;
    if (created) inherit_policies(*queue);
    const std::string_view level = next_level(*queue, path);
    created = !queue->children.contains(level);
    queue = &child_of(*queue, level);
    if (created) journal_.queue_listed(queue->path, /*is_dynamic=*/true, RecordChange::Add);
  }
  if (created && path != kRecoveryQueue) apply_template(*queue);
  if (created) inherit_policies(*queue);
  return *queue;
}

void QueueTree::apply_template(Queue& leaf) {
  leaf.made_from = child_template_of(leaf);
  if (!leaf.made_from) return;
  leaf.properties = leaf.made_from->properties;
  set_quota(leaf, leaf.made_from->quota);
}

void QueueTree::set_properties(Queue& queue, QueueProperties properties) {
  has_had_smallest_first_ |= properties.smallest_first;
  has_had_half_life_ |= properties.half_life > Duration::zero();
  queue.properties = std::move(properties);
}

// A template is copied once, as in YuniKorn. Alicorn's policies follow each reload, or no pause could ever be ended.
void QueueTree::inherit_policies(Queue& dynamic) {
  const std::shared_ptr<const ChildTemplate> child_template = dynamic.is_leaf ? child_template_of(dynamic) : nullptr;
  const StringMap text =
      with_policies(dynamic.properties.text, child_template ? child_template->properties.text : StringMap(),
                    dynamic.parent->properties.text);
  const bool has_changed = text != dynamic.properties.text;
  set_properties(dynamic, parse_queue_properties(text));
  if (has_changed) listener_.queue_changed(dynamic);
}

void QueueTree::apply_namespace_quota(Queue& leaf, const NamespaceSpec& space) {
  if (!takes_quota_of(space, leaf)) return;
  const Quota quota = quota_under(space, leaf);
  leaf.used_by_namesake = is_named_after(leaf, space);
  if (leaf.used_by_namesake) leaf.quota_namespace.clear();
  if (space.quota != Quota{}) leaf.quota_namespace = space.name;
  if (quota != quota_of(leaf)) set_quota(leaf, quota);
}

void QueueTree::set_quota(Queue& queue, const Quota& quota) {
  const auto set = [&](Resources& field, const ResourceMap& amounts, RecordDetail detail) {
    if (std::exchange(field, Resources(amounts, names_)) != field) journal_.queue_set(queue, detail, field);
  };
  if (&queue != &root_) set(queue.max, quota.max, RecordDetail::QueueMax);
  set(queue.guaranteed, quota.guaranteed, RecordDetail::QueueGuaranteed);
  queue.max_applications = quota.max_applications;
  listener_.queue_changed(queue);
}

Queue& QueueTree::child_of(Queue& parent, std::string_view path) {
  std::unique_ptr<Queue>& child = parent.children[std::string(path)];
  if (!child) child = std::make_unique<Queue>(Queue{.path = std::string(path), .parent = &parent});
  return *child;
}

void QueueTree::restore(const QueuePast& past) {
  if (nearest(past.path).path != past.path) return;
  Queue& queue = ensure(past.path);
  for (const auto& [size, until] : past.hold_pauses) queue.hold_pauses.emplace_back(Resources(size, names_), until);
  queue.held_in_vain_until = past.held_in_vain_until;
}

void QueueTree::prune(Queue& start) {
  for (Queue* queue = &start; queue != nullptr;) {
    Queue* parent = queue->parent;
    queue = remove_if_unwanted(*queue) ? parent : nullptr;
  }
}

bool QueueTree::remove_if_unwanted(Queue& queue) {
  const bool listed = is_listed(queue);
  if (listed || !queue.applications.empty() || !queue.children.empty()) return false;
  listener_.removing_queue(queue);
  journal_.limits_changed(queue.path, queue.config.get(), nullptr);
  journal_.queue_listed(queue.path, /*is_dynamic=*/!queue.config, RecordChange::Remove);
  auto& siblings = queue.parent->children;
  siblings.erase(siblings.find(queue.path));
  return true;
}

}  // namespace alicorn::engine
