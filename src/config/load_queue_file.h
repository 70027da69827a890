#pragma once

#include <cstddef>
#include <expected>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "config/problems.h"
#include "config/queue_file.h"

namespace alicorn {

// Reports every error of a text that is not empty. Returns as much as could be read, or null.
std::shared_ptr<const WrittenFile> check_queue_file(std::string_view text, Problems& problems);

// The FormReader of queue files. It checks the YAML, the keys, the types and the quantities.
std::size_t read_queue_file_form(std::string_view text, Problems& problems);

// A warning, since YuniKorn accepts such a file.
std::optional<ConfigProblem> ignored_rest_of(const WrittenFile& file);

// Loads a queue file, or returns all its errors in line order. An empty text gives the default configuration.
std::expected<std::shared_ptr<const QueueFile>, std::vector<ConfigProblem>> load_queue_file(std::string_view text);

}  // namespace alicorn
