#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "base/read_file.h"
#include "config/input_limits.h"
#include "config/queue_files.h"
#include "config/review/review.h"

namespace alicorn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

constexpr const char* kBlockFile = R"(partitions:
  - name: default
    placementrules:
      - name: user
        create: true
        filter:
          groups:
            - research
            - 'Data Science'
            - interns
          type: allow
    queues:
      - name: root
        submitacl: "*"
        queues:
          # Ann's team
          - name: etl
            submitacl: " data-eng"  # a group: note the space
            resources:
              guaranteed:
                vcore: 4
                memory: 16Gi
              max:
                vcore: 8

            limits:
              - limit: Ann's own
                users: ["ann", bob]
                maxresources: {vcore: 2, memory: 1Gi}
          - name: default
            maxapplications: 20
)";

constexpr const char* kJsonFile = R"({
  "partitions": [
    {
      "name": "default",
      "queues": [
        {
          "name": "a",
          "resources": {
            "max": {"vcore": 4, "memory": "1Gi"}
          },
          "submitacl": "*"
        },
        {
          "name": "b"
        }
      ]
    }
  ]
}
)";

std::vector<std::string> yaml_samples() {
  std::vector<std::string> samples = {kBlockFile};
  for (const char* path : {"examples/plan/queues.yaml", "examples/preemption/queues.yaml",
                           "examples/training/values.yaml", "tests/fuzz/seeds/queue_file/queues.yaml"}) {
    samples.push_back(read_file(fmt::format("{}/{}", ALICORN_SOURCE_DIR, path), 1).value());
  }
  return samples;
}

Lines error_messages(std::string_view text) {
  Lines errors;
  for (const ConfigProblem& error : review_file(text).errors) errors.push_back(describe(error, ""));
  return errors;
}

std::string block_file_with(std::string_view right, std::string_view wrong) {
  std::string text = kBlockFile;
  return text.replace(text.find(right), right.size(), wrong);
}

int line_at(std::string_view text, std::size_t offset) {
  return static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
}

std::vector<std::size_t> punctuation_in(std::string_view text) {
  std::vector<std::size_t> offsets;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (std::string_view(":[]{}\"'").contains(text[i])) offsets.push_back(i);
  }
  return offsets;
}

// Returns false if the text is valid without that character.
bool expect_removal_named(std::string text, std::size_t offset, int lines_off = 0) {
  const std::string removed = text[offset] == ':' ? "colon" : text.substr(offset, 1);
  const Review review = review_file(text.erase(offset, 1));
  if (review.errors.empty()) return false;
  SCOPED_TRACE(fmt::format("without {} on line {}: {}", removed, line_at(text, offset),
                           absl::StrJoin(error_messages(text), "\n")));
  EXPECT_EQ(review.errors.size(), 1);
  EXPECT_NEAR(review.errors[0].line, line_at(text, offset), lines_off);
  EXPECT_THAT(review.errors[0].cause, HasSubstr(removed));
  EXPECT_THAT(review.errors[0].fix, HasSubstr("Write the line as"));
  return true;
}

void expect_line_named(Lines lines, std::size_t index, const std::string& wrong, const std::string& cause) {
  lines[index] = wrong;
  const Lines errors = error_messages(absl::StrJoin(lines, "\n"));
  if (errors.empty()) return;
  // A line may fit two blocks equally well. It can then break a rule of the one that was chosen for it.
  EXPECT_THAT(errors, testing::Each(testing::StartsWith(fmt::format(":{}: ", index + 1)))) << wrong;
  EXPECT_THAT(errors.front(), HasSubstr(cause)) << wrong;
}

TEST(Syntax, EachMistakeHasItsOwnLineCauseAndFix) {
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"resources:", "resources", ":19: A colon is missing after \"resources\". Write the line as `resources:`."},
      {"name: etl", "name:etl",
       ":17: A space is missing after the colon of \"name\". Write the line as `- name: etl`."},
      {"name: etl", "name = etl",
       ":17: \"name\" is followed by = in place of a colon. Write the line as `- name: etl`."},
      {"1Gi}", "1Gi",
       ":29: A { on this line has no closing }. Write the line as `maxresources: {vcore: 2, memory: 1Gi}`."},
      {"1Gi}", "1Gi}}", ":29: This line has one } too many."},
      {"1Gi}", "1Gi]", ":29: A { is closed with ] on this line."},
      {"2, memory", "2 memory",
       ":29: A comma is missing on this line. Write the line as `maxresources: {vcore: 2, mem"},
      {"\"*\"", "\"*", R"(:14: A closing " is missing on this line. Write the line as `submitacl: "*"`.)"},
      {"\"*\"", "*", ":14: A value that starts with * must be in quotes. Write the line as `submitacl: '*'`."},
      {"guaranteed:", " guaranteed:", ":20: This line is indented too far. Remove 1 space at the start."},
      {"  maxapplications", " maxapplications", ":31: This line is indented too little. Add 1 space at the start."},
      {"- name: etl", "  name: etl", ":17: A list item starts here without a dash."},
      {"  maxapplications", "\u00a0\u00a0maxapplications", ":31: This line is indented with a no-break space."},
      {"- name: default\n            max", " - name: default\n             max",
       ":30: Lines 30 to 31 are indented too far."},
  };
  for (const auto& [right, wrong, message] : cases) {
    const std::string text = block_file_with(right, wrong);
    EXPECT_THAT(error_messages(text), ElementsAre(HasSubstr(std::string(message)))) << wrong;
    EXPECT_THAT(problems_of(text), ElementsAre(HasSubstr(std::string(message)))) << "as the scheduler loads " << wrong;
  }
}

TEST(Syntax, AnyMissingColonBracketOrQuoteIsNamedOnItsLine) {
  int refused = 0;
  for (const std::string& sample : yaml_samples()) {
    ASSERT_THAT(error_messages(sample), testing::IsEmpty());
    for (const std::size_t offset : punctuation_in(sample)) refused += expect_removal_named(sample, offset) ? 1 : 0;
  }
  EXPECT_GT(refused, 200);
}

// A bracket on a line of its own may as well be put at the end of the line above.
TEST(Syntax, SoIsOneInJson) {
  for (const std::size_t offset : punctuation_in(kJsonFile)) expect_removal_named(kJsonFile, offset, 1);
}

TEST(Syntax, AnyTabOrWrongIndentIsNamedOnItsLine) {
  for (const std::string& sample : yaml_samples()) {
    const Lines lines = absl::StrSplit(sample, '\n');
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const std::string& line = lines[index];
      const std::size_t indent = line.find_first_not_of(' ');
      if (indent == std::string::npos || indent < 2 || line[indent] == '#') continue;
      for (const std::string& wrong : {" " + line, line.substr(1), "\t" + line.substr(indent), "\t" + line.substr(2)}) {
        expect_line_named(lines, index, wrong, "is indented");
      }
      // A whole step may put the line into another block, where it is then an unknown key or breaks a rule.
      for (const std::string& wrong : {"  " + line, line.substr(2)}) expect_line_named(lines, index, wrong, "");
    }
  }
}

TEST(Syntax, TwoMistakesAndAnotherErrorAreAllFoundHoweverTheFileIsSaved) {
  const std::string sample = block_file_with("maxapplications: 20", "maxapplications: many");
  const std::vector<std::size_t> offsets = punctuation_in(sample.substr(0, sample.rfind("maxapplications")));
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    std::string text = sample;
    std::vector<int> lines = {31};
    for (const std::size_t half : {offsets.size() / 2, std::size_t{0}}) {
      const std::size_t offset = offsets[half + random() % (offsets.size() / 2)];
      const bool is_refused = error_messages(std::string(kBlockFile).erase(offset, 1)).size() == 1;
      if (!is_refused || line_at(text, offset) + 1 >= lines.front()) continue;
      lines.insert(lines.begin(), line_at(text, offset));
      text.erase(offset, 1);
    }
    if (seed % 3 != 0) text = "\xEF\xBB\xBF" + absl::StrReplaceAll(text, {{"\n", seed % 3 == 1 ? "\r\n" : "\r"}});
    std::vector<int> found;
    for (const ConfigProblem& error : review_file(text).errors) found.push_back(error.line);
    EXPECT_EQ(found, lines) << "seed " << seed << "\n" << absl::StrJoin(error_messages(text), "\n");
  }
}

TEST(Syntax, AFileIndentedWithTabsHasOneError) {
  EXPECT_THAT(error_messages(absl::StrReplaceAll(kBlockFile, {{"  ", "\t"}})),
              ElementsAre(":2: This line is indented with a tab, like 27 other lines. Indent with spaces only."));
}

TEST(Syntax, WhatAWebPageAddsToACopiedFileIsNamed) {
  EXPECT_THAT(
      error_messages(fmt::format("```yaml\n{}```\n", kBlockFile)),
      ElementsAre(":1: This line is a Markdown fence. Remove it.", ":33: This line is a Markdown fence. Remove it."));
  EXPECT_THAT(error_messages(absl::StrReplaceAll(kBlockFile, {{"name: ", "name:\u00a0"}})),
              ElementsAre(HasSubstr(":2: This line has a no-break space after a colon, like 4 other lines.")));
}

TEST(Syntax, SaysThatTheRestIsUncheckedIfNoCorrectionIsFound) {
  const std::string unchecked = "The rest of the file is not checked until then.";
  EXPECT_THAT(error_messages(block_file_with("limit: Ann's own", "limit: note: Ann")),
              ElementsAre(testing::AllOf(HasSubstr(":27: This line has a colon where"), HasSubstr(unchecked))));
  const std::string too_large = block_file_with("1Gi}", "1Gi") + std::string(kMebibyte, '#');
  EXPECT_THAT(error_messages(too_large),
              ElementsAre(testing::AllOf(HasSubstr(":29: A { on this line is not closed."), HasSubstr(unchecked))));
}

}  // namespace
}  // namespace alicorn
