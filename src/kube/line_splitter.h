#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace alicorn::kube {

// Turns the pieces of a stream, cut anywhere, back into lines.
class LineSplitter {
 public:
  void append(std::string_view piece) {
    buffer_.erase(0, start_);
    searched_ -= start_;
    start_ = 0;
    buffer_ += piece;
  }

  // Returns the next complete line that is not blank, without its line end. It is valid until the next append.
  std::optional<std::string_view> next() {
    for (std::size_t end = 0; (end = buffer_.find('\n', searched_)) != std::string::npos;) {
      std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
      start_ = searched_ = end + 1;
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (!line.empty()) return line;
    }
    searched_ = buffer_.size();
    return std::nullopt;
  }

  std::size_t unread_bytes() const { return buffer_.size() - start_; }

 private:
  std::string buffer_;
  std::size_t start_ = 0;     // The offset of the first line not yet returned.
  std::size_t searched_ = 0;  // There is no line end between start_ and here.
};

}  // namespace alicorn::kube
