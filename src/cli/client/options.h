#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <vector>

namespace alicorn::cli {

// The error is a message that names the cause and the fix.
template <typename Value>
using OrError = std::expected<Value, std::string>;

// The flags of the commands that ask a scheduler. An empty string means that the flag was not given.
struct ClientOptions {
  std::string server;
  std::string kubeconfig;
  std::string context;
  std::string scheduler_namespace;
  std::string output = "text";

  std::string object;  // NAME or KIND/NAME.
  std::string pod;
  std::string node;
  std::string namespace_name;
  std::string application;
  std::string state = "active";
  std::string outcome;
  std::string queue;
  std::string by = "queue";
  std::string from;
  std::string to;
  std::string event_kind;
  std::string event_object;
  std::string event_level;
  std::vector<std::string> event_types;
  bool follow = false;
  int tail = 50;
  std::uint16_t port = 0;

  bool wants_json() const { return output == "json"; }
};

}  // namespace alicorn::cli
