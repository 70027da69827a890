#include "webhook/setback.h"

#include <gtest/gtest.h>

#include "kube/status.h"

namespace alicorn::webhook {
namespace {

TEST(Setback, AnObjectThatIsDeletedBeforeItsUpdateIsReadAgain) {
  const kube::Response missing = {.status = kube::status::kNotFound};
  EXPECT_EQ(setback_of("update", {.plural = "secrets"}, missing).kind, Setback::Kind::Raced);
  EXPECT_EQ(setback_of("get", {.plural = "secrets"}, missing).kind, Setback::Kind::Lasting);
}

}  // namespace
}  // namespace alicorn::webhook
