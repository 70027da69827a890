#include "kube/curl_multi.h"

#include <gtest/gtest.h>

#include <chrono>
#include <memory>

namespace alicorn::kube {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

TEST(CurlMulti, AWakeEndsOneSleepEvenIfItComesFirst) {
  CurlMulti multi;
  multi.wake();
  multi.wake();
  multi.serve_sockets(Moment::max());

  const Moment deadline = steady_clock::now() + 20ms;
  multi.serve_sockets(deadline);
  EXPECT_GE(steady_clock::now(), deadline);
}

TEST(CurlMulti, ANewTransferStartsWithoutWaitingForASocket) {
  CurlMulti multi;
  EXPECT_EQ(multi.next_timer(), Moment::max());

  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> without_url(curl_easy_init(), curl_easy_cleanup);
  curl_multi_add_handle(multi.get(), without_url.get());
  const Moment due = multi.next_timer();
  EXPECT_LE(due, steady_clock::now());

  multi.serve_sockets(due);
  multi.run_timers();
  int left = 0;
  const CURLMsg* done = curl_multi_info_read(multi.get(), &left);
  ASSERT_NE(done, nullptr);
  EXPECT_EQ(done->data.result, CURLE_URL_MALFORMAT);
}

}  // namespace
}  // namespace alicorn::kube
