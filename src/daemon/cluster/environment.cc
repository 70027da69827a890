#include "daemon/cluster/environment.h"

#include <spdlog/logger.h>

#include <cstdlib>
#include <optional>

#include "config/plain_values.h"
#include "config/spelling.h"
#include "daemon/logging.h"

namespace alicorn::cluster {

Configuration with_environment(Configuration configuration) {
  const char* text = std::getenv("DISABLE_RESERVATION");
  if (text == nullptr || *text == '\0') return configuration;
  if (const std::optional<bool> disabled = parse_switch(text)) {
    configuration.settings.reservations = !*disabled;
  } else {
    logger_for("shim.config")
        ->warn("The environment variable DISABLE_RESERVATION is ignored: {} is not a boolean. Write true or false.",
               in_quotes(text));
  }
  return configuration;
}

}  // namespace alicorn::cluster
