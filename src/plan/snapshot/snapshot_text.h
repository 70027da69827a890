#pragma once

#include <expected>
#include <functional>
#include <string>
#include <string_view>

#include "config/problems.h"
#include "json/json.h"

namespace alicorn::plan {

// Kubernetes objects in YAML or JSON: single ones and lists, in any number of documents.
class SnapshotText {
 public:
  // A list is visited too, before its items. The object lasts only for the call.
  using Visitor = std::function<void(std::string_view kind, std::string_view api_version, Json object)>;

  static std::expected<SnapshotText, ConfigProblem> parse(std::string text);

  void for_each_object(const Visitor& visit) const;

 private:
  explicit SnapshotText(std::string json);
  // Returns false if the text is not JSON.
  bool for_each_document(const std::function<void(Json)>& visit) const;

  std::string json_;
};

}  // namespace alicorn::plan
