#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/message.h"

namespace alicorn::http {

// "localhost", or an IP address without brackets.
bool is_loopback(std::string_view host);

// By the two ends of its connection, and never by a header.
bool is_on_loopback(const Request& request);

// A browser also reaches loopback for the pages of other sites. This says why a request seems to be from one.
std::optional<std::string> sign_of_another_site(const Request& request);

}  // namespace alicorn::http
