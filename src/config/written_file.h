#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/sorted_map.h"

// A queue file as its author wrote it: names keep their case, quantities are still text, and nothing is inherited.
// A part is `incomplete` if one of its own keys or values could not be read. That is an error already, so what such a
// part seems to lack is not reported as well.
namespace alicorn {

// A value and its line, counted from 1. Line 0 means that the file does not set it.
template <typename Value>
struct Written {
  Value value{};
  int line = 0;

  bool is_set() const { return line != 0; }
};

using WrittenText = Written<std::string>;
using WrittenNames = std::vector<WrittenText>;
using WrittenMap = Written<SortedMap<WrittenText>>;

struct WrittenResources {
  WrittenMap guaranteed;
  WrittenMap max;
};

struct WrittenTemplate {
  Written<std::uint64_t> max_applications;
  WrittenMap properties;
  WrittenResources resources;

  // A queue with a blank template uses the template of its parent.
  bool is_blank() const;
};

struct WrittenLimit {
  int line = 0;
  bool incomplete = false;
  WrittenText description;  // The key `limit`.
  WrittenNames users;
  WrittenNames groups;
  WrittenMap max_resources;
  Written<std::uint64_t> max_applications;
};

struct WrittenQueue {
  int line = 0;
  bool incomplete = false;
  WrittenText name;
  Written<bool> parent;
  WrittenResources resources;
  Written<std::uint64_t> max_applications;
  WrittenMap properties;
  WrittenText admin_acl;
  WrittenText submit_acl;
  WrittenTemplate child_template;
  std::vector<WrittenQueue> queues;
  std::vector<WrittenLimit> limits;

  bool is_parent() const { return parent.value || !queues.empty(); }
};

struct WrittenFilter {
  WrittenText type;
  WrittenNames users;
  WrittenNames groups;
};

struct WrittenRule {
  int line = 0;
  bool incomplete = false;
  WrittenText name;
  Written<bool> create;
  WrittenFilter filter;
  std::unique_ptr<WrittenRule> parent;
  WrittenText value;
};

// Three things differ from the text, as they do in YuniKorn's config route: the name `default` is normalised, there is
// always one root with `parent` true, and a root without limits has those of its partition.
struct WrittenPartition {
  int line = 0;
  bool incomplete = false;
  WrittenText name;
  WrittenQueue root;
  std::vector<WrittenRule> rules;
  std::vector<WrittenLimit> limits;
  Written<bool> preemption;
  Written<bool> quota_preemption;
  WrittenText node_sort;
  SortedMap<Written<double>> resource_weights;
  WrittenText group_resolver;
};

struct WrittenFile {
  bool incomplete = false;
  std::vector<WrittenPartition> partitions;
  int ignored_from_line = 0;  // As in YamlDocument.
};

}  // namespace alicorn
