#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/yaml_tree.h"

namespace alicorn::kube {

// A place in a YamlDocument, which must outlive it. What is absent, null or of another kind reads as empty.
class YamlView {
 public:
  explicit YamlView(const YamlNode& node) : node_(&node) {}

  bool is_set() const;
  bool is_mapping() const { return node_->kind == YamlKind::Mapping; }
  std::string text() const { return std::string(node_->kind == YamlKind::Scalar ? node_->text() : ""); }
  bool is_true() const;
  std::string json() const;

  YamlView operator[](std::string_view key) const;
  std::vector<YamlView> items() const;
  std::vector<std::pair<std::string, YamlView>> entries() const;

 private:
  const YamlNode* node_;
};

}  // namespace alicorn::kube
