#pragma once

#include <memory>
#include <string_view>

#include "json/json.h"

namespace alicorn {

// A parsed text that owns its values, for replies that are read once. Lists and watches reuse one parser instead.
// Copies share the values, and a Json that points into them is valid for as long as any copy exists.
class JsonDocument {
 public:
  JsonDocument() = default;
  // The root is missing if the text is not JSON in UTF-8, is nested over 1,024 deep, or has an integer beyond 64 bits.
  explicit JsonDocument(std::string_view text);

  Json root() const { return document_ ? Json(document_->root()) : Json(); }
  Json operator[](std::string_view key) const { return root()[key]; }

 private:
  std::shared_ptr<const simdjson::dom::document> document_;
};

}  // namespace alicorn
