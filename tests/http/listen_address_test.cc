#include "http/listen_address.h"

#include <gmock/gmock.h>

#include <utility>

namespace alicorn::http {
namespace {

TEST(ListenAddress, ReadsAndPrintsEachForm) {
  for (const auto& [text, address] : {std::pair{"127.0.0.1:9080", ListenAddress{"127.0.0.1", 9080}},
                                      {":9080", {"", 9080}},
                                      {"[::1]:0", {"::1", 0}},
                                      {"localhost:65535", {"localhost", 65535}}}) {
    EXPECT_EQ(parse_listen_address(text).value(), address);
    EXPECT_EQ(to_string(address), text);
  }
}

TEST(ListenAddress, NamesTheCauseOfARefusal) {
  for (const auto& [text, cause] : {std::pair{"", "no colon"},
                                    {"9080", "no colon"},
                                    {"[::1]", "no colon"},
                                    {"::1:9080", "brackets"},
                                    {"[]:9080", "brackets"},
                                    {"http://localhost:9080", "URL"},
                                    {"localhost:", "not a number"},
                                    {":65536", "not a number"},
                                    {":-1", "not a number"},
                                    {":80x", "not a number"}}) {
    const auto address = parse_listen_address(text);
    ASSERT_FALSE(address) << text;
    EXPECT_THAT(address.error(), testing::HasSubstr(cause)) << text;
  }
}

}  // namespace
}  // namespace alicorn::http
