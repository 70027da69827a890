#pragma once

#include <expected>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "kube/access.h"

namespace alicorn::kube {

// Loads a context, by default the current one, from one or more kubeconfig files. The first file to define a name wins.
// Entries that the context does not use are not checked. An error names the file, the cause and the fix.
std::expected<ClusterAccess, std::string> load_kubeconfig(const std::vector<std::filesystem::path>& files,
                                                          const std::string& context_name = "");

using FileReader = std::function<std::expected<std::string, std::string>(const std::filesystem::path&)>;

// This overload reads the files through `read`.
std::expected<ClusterAccess, std::string> load_kubeconfig(const std::vector<std::filesystem::path>& files,
                                                          const std::string& context_name, const FileReader& read);

}  // namespace alicorn::kube
