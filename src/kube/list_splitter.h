#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace alicorn::kube {

// Takes the items out of a list in JSON as its pieces arrive, so that a list of any length needs memory for one item.
// It validates nothing, since the items and the rest are parsed afterwards.
class ListSplitter {
 public:
  // An item is valid only during the call.
  void append(std::string_view piece, const std::function<void(const std::string&)>& on_item);

  // The list so far, with no items.
  const std::string& rest() const { return rest_; }
  std::size_t held_bytes() const { return rest_.size() + item_.size(); }

 private:
  // Whether the character is outside every string.
  bool is_structural(char c);

  std::string rest_;
  std::string item_;
  std::size_t depth_ = 0;
  bool in_items_ = false;  // The items are the only array among a list's top-level fields.
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace alicorn::kube
