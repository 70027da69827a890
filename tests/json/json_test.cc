#include <gtest/gtest.h>

#include <boost/json/serialize.hpp>
#include <optional>
#include <string>

#include "json/document.h"
#include "json/to_value.h"

namespace alicorn {
namespace {

std::string nested(std::size_t depth) { return std::string(depth, '[') + '1' + std::string(depth, ']'); }

TEST(JsonDocument, ACopyOutlivesTheTextAndTheOriginal) {
  JsonDocument copy;
  Json name;
  {
    const JsonDocument original(std::string(R"({"items": [{"name": "a"}, {"name": "b"}]})"));
    name = original["items"].first_item()["name"];
    copy = original;
  }
  EXPECT_EQ(name.text(), "a");
  EXPECT_EQ(copy["items"].item_vector().size(), 2U);
}

TEST(JsonDocument, TextThatCannotBeReadIsMissing) {
  for (const char* text : {"", "null", "{", "{} {}", "<h1>", "\"\xff\"", R"("\ud800")", "[18446744073709551616]"}) {
    EXPECT_FALSE(JsonDocument(text).root()) << text;
  }
  EXPECT_TRUE(JsonDocument(nested(1000)).root());
  EXPECT_FALSE(JsonDocument(nested(2000)).root());
}

TEST(Json, ARepeatedKeyHasAFirstAndALastValue) {
  const JsonDocument document(R"({"a": 1, "a": 2, "A": 3})");
  EXPECT_EQ(document["a"].integer(), 1);
  EXPECT_EQ(document.root().last("a").integer(), 2);
  EXPECT_EQ(document.root().in_any_case("a").integer(), 3);
}

TEST(Json, AnInt32IsWholeAndInRange) {
  EXPECT_EQ(JsonDocument("-2147483648").root().int32(), INT32_MIN);
  EXPECT_EQ(JsonDocument("3.0").root().int32(), 3);
  for (const char* text : {"2147483648", "1.5", "1e300", R"("3")", ""}) {
    EXPECT_EQ(JsonDocument(text).root().int32(), std::nullopt) << text;
  }
}

TEST(Json, ACopyForWritingKeepsOrderNullsAndNumbers) {
  const std::string text = R"({"z":[null,true,"é",{}],"a":-9223372036854775808,"u":18446744073709551615,"d":1.5E0})";
  EXPECT_EQ(boost::json::serialize(to_value(JsonDocument(text).root())), text);
}

}  // namespace
}  // namespace alicorn
