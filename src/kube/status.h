#pragma once

#include <string>

#include "kube/request.h"

// Reads the Status object of an unsuccessful answer. A proxy may have sent anything in its place.
namespace alicorn::kube {

// "HTTP 403: pods is forbidden: ...", or the transport's words. Never more than a few lines' worth.
std::string describe(const Response& response);

// Whether the server cannot continue from the resource version that it was given: it is too old or too new.
bool version_is_unusable(const Response& response);

// Whether a create was refused because the name is taken.
bool already_exists(const Response& response);

// The answer that an ERROR event inside a watch stands for.
Response response_from_status(std::string status_json);

}  // namespace alicorn::kube
