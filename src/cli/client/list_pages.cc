#include "cli/client/list_pages.h"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "kube/repair_json.h"
#include "kube/status.h"

namespace alicorn::cli {

OrError<void> list_pages(Remote& api_server, const kube::Collection& collection, const PageReader& read) {
  std::string token;
  do {
    kube::Query query = {{"limit", "500"}};
    if (!collection.field_selector.empty()) query.emplace_back("fieldSelector", collection.field_selector);
    if (!token.empty()) query.emplace_back("continue", token);
    const kube::Response response = api_server.get(collection.resource.collection_path(), query);
    if (collection.optional && response.status == kube::status::kNotFound) return {};
    if (collection.optional && response.status == kube::status::kForbidden) {
      fmt::print(stderr, "alicorn: You may not list {}, so they are left out.\n", collection.resource.label());
      return {};
    }
    if (!response.ok()) return std::unexpected(api_server_error(api_server, response));
    std::optional<std::string> next = read(kube::repaired_json(response.body));
    if (!next) {
      return std::unexpected(fmt::format("{} did not answer with a list of {}. Check that it is an API server.",
                                         api_server.access().endpoint.server, collection.resource.label()));
    }
    token = std::move(*next);
  } while (!token.empty());
  return {};
}

}  // namespace alicorn::cli
