#pragma once

#include <expected>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "kube/access.h"

namespace alicorn::kube {

// A context, by default the current one, of one or more kubeconfig files, of which the first to define a name wins.
// Entries that the context does not use are not checked. An error names the file, the cause and the fix.
std::expected<ClusterAccess, std::string> load_kubeconfig(const std::vector<std::filesystem::path>& files,
                                                          const std::string& context_name = "");

using FileReader = std::function<std::expected<std::string, std::string>(const std::filesystem::path&)>;

// The same, with `read` in place of the file system.
std::expected<ClusterAccess, std::string> load_kubeconfig(const std::vector<std::filesystem::path>& files,
                                                          const std::string& context_name, const FileReader& read);

}  // namespace alicorn::kube
