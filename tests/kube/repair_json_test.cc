#include "kube/repair_json.h"

#include <gtest/gtest.h>
#include <simdjson.h>

#include <string>

namespace alicorn::kube {
namespace {

TEST(RepairJson, LeavesAloneWhatCanBeParsed) {
  const std::string text = R"({"a\"": [18446744073709551615, -9223372036854775808, 123456789012345678901.5, 1e30],
      "123456789012345678901234567890": "\\ud800 \ud83e\udd84 \u00e9 é € 🦄\\", "t": true})";
  EXPECT_EQ(repaired_json(text), text);
}

TEST(RepairJson, RespellsWhatOnlyGoAccepts) {
  for (const auto& [text, repaired] : {
           std::pair<std::string, std::string>("[18446744073709551616]", "[18446744073709551616.0]"),
           {"[-9223372036854775809]", "[-9223372036854775809.0]"},
           {R"(["\ud800", "\uDC00x", "\ud800\u0041"])", "[\"\uFFFD\", \"\uFFFDx\", \"\uFFFD\\u0041\"]"},
           {"[\"\xFF\xE2\x82\", \"\xC3\"]", "[\"\uFFFD\uFFFD\uFFFD\", \"\uFFFD\"]"},
       }) {
    simdjson::dom::parser parser;
    EXPECT_NE(parser.parse(text).error(), simdjson::SUCCESS) << text;
    EXPECT_EQ(repaired_json(text), repaired);
    EXPECT_EQ(parser.parse(repaired).error(), simdjson::SUCCESS) << repaired;
  }
}

TEST(RepairJson, TakesTextThatIsCutShort) {
  for (const std::string text : {"", "-", "\"\\", "\"\\ud8", "[1e"}) EXPECT_EQ(repaired_json(text), text);
}

}  // namespace
}  // namespace alicorn::kube
