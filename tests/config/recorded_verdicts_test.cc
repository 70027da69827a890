#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <fstream>
#include <string>

#include "config/queue_files.h"

namespace alicorn {
namespace {

TEST(RecordedVerdicts, AgreeWithYuniKorn) {
  std::ifstream lines(ALICORN_SOURCE_DIR "/tests/e2e/recorded/verdicts.jsonl");
  int count = 0;
  for (std::string line; std::getline(lines, line);) {
    ++count;
    const boost::json::value verdict = boost::json::parse(line);
    const auto problems = problems_of(verdict.at("yaml").as_string());
    EXPECT_EQ(problems.empty(), verdict.at("allowed").as_bool())
        << "line " << count << ": " << testing::PrintToString(problems);
  }
  EXPECT_EQ(count, 300);
}

}  // namespace
}  // namespace alicorn
