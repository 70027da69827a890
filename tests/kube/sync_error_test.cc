#include "kube/sync_error.h"

#include <gtest/gtest.h>

#include "kube/status.h"

namespace alicorn::kube {
namespace {

TEST(SyncError, AnObjectThatIsDeletedBeforeItsUpdateIsReadAgain) {
  const Response missing = {.status = status::kNotFound};
  EXPECT_EQ(sync_error_of("update", {.plural = "secrets"}, missing).kind, SyncError::Kind::Conflict);
  EXPECT_EQ(sync_error_of("get", {.plural = "secrets"}, missing).kind, SyncError::Kind::Permanent);
}

}  // namespace
}  // namespace alicorn::kube
