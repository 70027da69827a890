#include "kube/setback.h"

#include <gtest/gtest.h>

#include "kube/status.h"

namespace alicorn::kube {
namespace {

TEST(Setback, AnObjectThatIsDeletedBeforeItsUpdateIsReadAgain) {
  const Response missing = {.status = status::kNotFound};
  EXPECT_EQ(setback_of("update", {.plural = "secrets"}, missing).kind, Setback::Kind::Raced);
  EXPECT_EQ(setback_of("get", {.plural = "secrets"}, missing).kind, Setback::Kind::Lasting);
}

}  // namespace
}  // namespace alicorn::kube
