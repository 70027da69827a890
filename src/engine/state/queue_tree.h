#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "config/queue_file.h"
#include "engine/state/journal.h"
#include "engine/state/listeners.h"
#include "engine/state/queue.h"
#include "model/namespace.h"

namespace alicorn::engine {

// What keeps a queue's units from holding room for now.
struct QueuePast {
  std::string path;
  std::vector<std::pair<ResourceMap, Instant>> hold_pauses;
  Instant held_in_vain_until;
};

// The queues and their settings. Paths are in lower case everywhere, so one name is never two queues.
class QueueTree {
 public:
  QueueTree(ResourceNames& names, QueueListener& listener, Journal& journal);

  Queue& root() { return root_; }
  const Queue& root() const { return root_; }
  // The queue at this path, or else its nearest existing ancestor.
  const Queue& nearest(std::string_view path) const;
  // The leaf's quota and properties as they will be once an application from that namespace has entered it.
  ChildTemplate settings_on_entry(std::string_view path, const NamespaceSpec& space) const;
  // A parent comes before its children.
  std::vector<Queue*> all();
  std::vector<const Queue*> all() const;

  // These spare a cluster without such a policy its upkeep.
  bool has_had_smallest_first() const { return has_had_smallest_first_; }
  bool has_had_half_life() const { return has_had_half_life_; }

  // Makes the listed queues as the file says. Managed queues that it leaves out drain.
  void configure(const std::shared_ptr<const QueueFile>& file);
  void set_capacity(const Resources& capacity);
  // Creates the missing levels as dynamic queues. An application must then enter the leaf.
  Queue& ensure(std::string_view path);
  void apply_namespace_quota(Queue& leaf, const NamespaceSpec& space);
  // Continues where another engine was. A queue that does not exist is skipped.
  void restore(const QueuePast& past);
  // Removes a dynamic or draining queue that holds nothing, and so on upwards.
  void prune(Queue& start);

 private:
  static Queue& child_of(Queue& parent, std::string_view path);
  void configure_queue(Queue& queue, const std::shared_ptr<const QueueConfig>& config);
  void apply_template(Queue& leaf);
  void set_properties(Queue& queue, QueueProperties properties);
  void inherit_policies(Queue& dynamic);
  void set_quota(Queue& queue, const Quota& quota);
  bool remove_if_unwanted(Queue& queue);

  ResourceNames& names_;
  QueueListener& listener_;
  Journal& journal_;
  Queue root_;
  bool has_had_smallest_first_ = false;
  bool has_had_half_life_ = false;
};

// The template that a dynamic leaf created below this queue would get.
std::shared_ptr<const ChildTemplate> child_template_of(const Queue& parent);

}  // namespace alicorn::engine
