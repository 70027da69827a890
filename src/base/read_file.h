#pragma once

#include <cstddef>
#include <expected>
#include <filesystem>
#include <string>

namespace alicorn {

// A file of settings or credentials. An error reads "cannot read <path>: <cause>".
std::expected<std::string, std::string> read_file(const std::filesystem::path& path, std::size_t most_mebibytes = 16);

}  // namespace alicorn
