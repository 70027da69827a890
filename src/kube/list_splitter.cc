#include "kube/list_splitter.h"

#include <utility>

namespace alicorn::kube {

bool ListSplitter::is_structural(char c) {
  if (std::exchange(escaped_, false)) return false;
  escaped_ = in_string_ && c == '\\';
  if (c == '"') in_string_ = !in_string_;
  return !in_string_;
}

void ListSplitter::append(std::string_view piece, const std::function<void(const std::string&)>& on_item) {
  constexpr std::size_t kItemsDepth = 2;
  for (const char c : piece) {
    const bool structural = is_structural(c);
    const bool closes = structural && (c == '}' || c == ']') && depth_ > 0;
    if (structural && (c == '{' || c == '[')) ++depth_;

    if (!in_items_ || (closes && depth_ == kItemsDepth)) {
      rest_ += c;
      in_items_ = structural && c == '[' && depth_ == kItemsDepth;
    } else if (depth_ > kItemsDepth) {
      item_ += c;
    }

    if (closes && --depth_ == kItemsDepth && in_items_) {
      on_item(item_);
      item_.clear();
    }
  }
}

}  // namespace alicorn::kube
