#include "base/read_file.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <fstream>
#include <system_error>

namespace alicorn {

std::expected<std::string, std::string> read_file(const std::filesystem::path& path, std::size_t most_mebibytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 4096> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    text.append(block.data(), file.gcount());
    if (text.size() > most_mebibytes << 20U) {
      return std::unexpected(fmt::format("cannot read {}: it is larger than {} MiB", path.string(), most_mebibytes));
    }
  }
  if (!file.eof()) {
    return std::unexpected(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return text;
}

}  // namespace alicorn
