#include "daemon/cluster/environment.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace alicorn::cluster {
namespace {

TEST(Environment, CanTurnOffReservations) {
  const auto reserves_with = [](const char* value) {
    setenv("DISABLE_RESERVATION", value, 1);
    return with_environment({}).settings.reservations;
  };
  EXPECT_FALSE(reserves_with("true"));
  EXPECT_TRUE(reserves_with("false"));
  EXPECT_TRUE(reserves_with("perhaps"));
  unsetenv("DISABLE_RESERVATION");
  EXPECT_TRUE(with_environment({}).settings.reservations);
}

}  // namespace
}  // namespace alicorn::cluster
