#pragma once

#include <string>
#include <vector>

#include "http/message.h"

namespace alicorn::web {

// A file of the web UI, which is built into the binary.
struct Page {
  std::string path;
  http::Headers headers;
  http::Handler answer;
};

std::vector<Page> pages();

}  // namespace alicorn::web
