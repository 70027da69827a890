#include "daemon/directory/lookup_pool.h"

#include <gtest/gtest.h>

#include <future>
#include <map>
#include <string>

#include "kube/access.h"
#include "kube/transport.h"

namespace alicorn::directory {
namespace {

TEST(LookupPool, AnswersEveryoneOnceEvenWhileAllItsThreadsHang) {
  const auto transport = kube::make_curl_transport({.server = "http://127.0.0.1:1"});  // Never asked.
  kube::EventLoop loop(*transport, 1);
  std::promise<void> release;
  const Directory directory = [released = release.get_future().share()](const std::string& user) -> Groups {
    if (user != "quick") released.wait();
    return std::vector<std::string>{"staff"};
  };

  std::multimap<std::string, Groups> answers;
  LookupPool pool(loop, directory, std::chrono::milliseconds(500), [&](const GroupsLookedUp& answer) {
    answers.emplace(answer.user, answer.groups);
    if (answers.size() == LookupPool::kMostRunning + 1) loop.stop();
  });
  for (std::size_t i = 0; i < LookupPool::kMostRunning; ++i) pool.look_up("stuck" + std::to_string(i));
  pool.look_up("quick");
  loop.run();
  release.set_value();

  ASSERT_EQ(answers.count("quick"), 1U);
  for (const auto& [user, groups] : answers) {
    EXPECT_EQ(groups ? groups->front() : groups.error(),
              user == "quick" ? "staff" : "the directory did not answer within 500ms");
  }
}

}  // namespace
}  // namespace alicorn::directory
