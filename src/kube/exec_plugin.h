#pragma once

#include <expected>
#include <optional>
#include <stop_token>
#include <string>

#include "base/time.h"
#include "kube/access.h"

namespace alicorn::kube {

struct IssuedSecrets {
  std::string token;
  std::string certificate;
  std::string key;
  std::optional<Duration> good_for;
};

// An attended plugin talks to the user as it does under kubectl, for as long as it likes. Any other plugin gets a
// minute, and an error quotes its standard error. No error quotes its output, which may hold secrets.
std::expected<IssuedSecrets, std::string> run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop);

}  // namespace alicorn::kube
