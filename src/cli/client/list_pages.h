#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cli/client/options.h"
#include "cli/client/remote.h"
#include "kube/list_watch.h"

namespace alicorn::cli {

// Returns the token for the next page, which is empty after the last. Unset if the page is no list.
using PageReader = std::function<std::optional<std::string>(std::string_view)>;

// Lists the collection, and gives each page to `read`.
OrError<void> list_pages(Remote& api_server, const kube::Collection& collection, const PageReader& read);

}  // namespace alicorn::cli
