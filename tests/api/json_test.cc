#include "api/json.h"

#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <string_view>

#include "api/json_stream.h"

namespace alicorn::api {
namespace {

std::string encoded(std::string_view text) {
  std::string out;
  append_json(to_json(text), out);
  return out;
}

TEST(Json, IsSafeInsideHtml) { EXPECT_EQ(encoded("<a>&\"\n\u2028é"), "\"\\u003ca\\u003e\\u0026\\\"\\n\\u2028é\""); }

TEST(Json, ReplacesEachByteThatIsNotUtf8) {
  EXPECT_EQ(encoded("a\xff-\xe2\x82"), R"("a\ufffd-\ufffd\ufffd")");
  EXPECT_EQ(encoded("\xc0\xbc"), R"("\ufffd\ufffd")");            // An overlong "<".
  EXPECT_EQ(encoded("\xed\xa0\x80"), R"("\ufffd\ufffd\ufffd")");  // A surrogate.
}

TEST(Json, PercentagesTruncateAndNeverOverflow) {
  constexpr Amount kHuge = std::numeric_limits<Amount>::max();
  EXPECT_EQ(percentages({{"a", 29}, {"b", 5}, {"c", kHuge}, {"d", kHuge}, {"e", 1}, {"unlimited", 1}},
                        {{"a", 100}, {"b", 3}, {"c", kHuge}, {"d", 1}, {"e", 0}, {"unused", 1}}),
            (ResourceMap{{"a", 29}, {"b", 166}, {"c", 100}, {"d", 2147483647}, {"e", 100}}));
}

TEST(Json, AListIsBuiltOnlyAsFarAsItIsRead) {
  std::size_t built = 0;
  http::Response response = json_response(stream_list(1'000'000, [&built](std::size_t i) {
    ++built;
    return stream_value(i);
  }));
  response.fill_chunk();
  EXPECT_TRUE(response.body.starts_with("[0,1,2,"));
  EXPECT_LT(built, 20'000);
}

}  // namespace
}  // namespace alicorn::api
