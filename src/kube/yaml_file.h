#pragma once

#include <expected>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct fy_document;
struct fy_node;

namespace alicorn::kube {

// A place in a YamlFile, which must outlive it. What is absent, null or of another kind reads as empty.
class YamlNode {
 public:
  YamlNode() = default;
  explicit YamlNode(fy_node* node) : node_(node) {}

  bool is_set() const;
  bool is_mapping() const;
  std::string text() const;
  bool is_true() const;
  std::string json() const;

  YamlNode operator[](std::string_view key) const;
  std::vector<YamlNode> items() const;
  std::vector<std::pair<std::string, YamlNode>> entries() const;

 private:
  fy_node* node_ = nullptr;
};

// One YAML or JSON document.
class YamlFile {
 public:
  // A syntax error reads "<path>:<line>: <cause>".
  static std::expected<YamlFile, std::string> load(const std::filesystem::path& path);

  YamlNode root() const;

 private:
  std::shared_ptr<const std::string> text_;  // The document points into it.
  std::shared_ptr<fy_document> document_;
};

}  // namespace alicorn::kube
