#pragma once

#include <map>
#include <set>
#include <string>

#include "harness/storage_objects.h"
#include "model/facts.h"

namespace alicorn::test {

// What the engine has been told, kept apart from what it has made of that.
struct Heard {
  std::map<std::string, StringMap> namespace_labels;
  StorageObjects storage;
  std::set<std::string> nodes;
  std::map<std::string, PodSpecPtr> pods;  // By UID.
  bool standing_by = false;

  void note(const Fact& fact);
};

}  // namespace alicorn::test
