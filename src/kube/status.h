#pragma once

#include <string>

#include "kube/request.h"

// Reads the Status object of an unsuccessful answer. A proxy may have sent anything in its place.
namespace alicorn::kube {

// Returns "HTTP 403: pods is forbidden: ...", or the transport's error. A long message is truncated.
std::string describe(const Response& response);

// Whether the server cannot continue from the resource version that it was given: it is too old or too new.
bool version_is_unusable(const Response& response);

// Whether a create was refused because the name is taken.
bool already_exists(const Response& response);

// Converts the Status in a watch's ERROR event to the response that it stands for.
Response response_from_status(std::string status_json);

}  // namespace alicorn::kube
