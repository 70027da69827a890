#pragma once

#include <string>

namespace alicorn::http {

// Whose share of the server a request uses.
struct Caller {
  std::string address;  // Or a name, if a proxy that has proved itself vouches for it.
  // Whom any other proxy says it asks for. Anyone may claim that, so it only divides the share of the address.
  std::string origin;
};

}  // namespace alicorn::http
