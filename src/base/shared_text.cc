#include "base/shared_text.h"

#include <new>
#include <utility>

#include "base/check.h"

namespace alicorn {

SharedText::SharedText(std::string_view text) {
  if (text.empty()) return;
  check(std::in_range<std::uint32_t>(text.size()), "no input is as long as 4 GiB");
  block_ = ::new (Block::operator new(sizeof(Block) + text.size())) Block;
  block_->size = static_cast<std::uint32_t>(text.size());
  text.copy(block_->text(), text.size());
}

}  // namespace alicorn
