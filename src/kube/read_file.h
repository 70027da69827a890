#pragma once

#include <expected>
#include <filesystem>
#include <string>

namespace alicorn::kube {

// A file of settings or credentials, of at most 16 MiB. An error reads "cannot read <path>: <cause>".
std::expected<std::string, std::string> read_file(const std::filesystem::path& path);

}  // namespace alicorn::kube
