#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/message.h"

namespace alicorn::http {

// Whether the host is "localhost" or a loopback address. An IPv6 address must have no brackets.
bool is_loopback(std::string_view host);

// Decides by the two ends of the request's connection, and never by a header.
bool is_on_loopback(const Request& request);

// A browser also reaches loopback for the pages of other sites. Returns why a request seems to come from such a page,
// or nullopt if it does not.
std::optional<std::string> sign_of_another_site(const Request& request);

}  // namespace alicorn::http
