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

// Gives the plugin a minute. An error quotes its standard error, but never its output, which may hold secrets.
std::expected<IssuedSecrets, std::string> run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop);

}  // namespace alicorn::kube
