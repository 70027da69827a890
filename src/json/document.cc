#include "json/document.h"

#include <utility>

namespace alicorn {

JsonDocument::JsonDocument(std::string_view text) {
  if (text.empty()) return;
  simdjson::dom::parser parser;
  auto document = std::make_shared<simdjson::dom::document>();
  if (parser.parse_into_document(*document, text.data(), text.size()).error() == simdjson::SUCCESS) {
    document_ = std::move(document);
  }
}

}  // namespace alicorn
