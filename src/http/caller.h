#pragma once

#include <string>

namespace alicorn::http {

// The client whose share of the server a request uses.
struct Caller {
  std::string address;  // The client's address, or a name that an authenticated proxy has given for it.
  // The client that an unauthenticated proxy names. Anyone can send any value, so it only divides the address's share.
  std::string origin;
};

}  // namespace alicorn::http
