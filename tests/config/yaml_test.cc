#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/queue_files.h"
#include "config/yaml_scalars.h"
#include "config/yaml_tree.h"

namespace alicorn {
namespace {

std::string in_flow_style(const YamlNode& node) {
  if (node.kind == YamlKind::Null) return "~";
  if (node.kind == YamlKind::Scalar) return std::string(node.text());
  std::string inside;
  for (const YamlNode* item : node.items()) inside += in_flow_style(*item) + " ";
  for (const YamlEntry& entry : node.entries()) inside += fmt::format("{}={} ", entry.key, in_flow_style(*entry.value));
  if (!inside.empty()) inside.pop_back();
  return node.kind == YamlKind::List ? "[" + inside + "]" : "{" + inside + "}";
}

// It lasts until the next call.
const YamlNode& scalar_of(std::string_view text) {
  static std::unique_ptr<const YamlDocument> document;
  Problems problems;
  document = read_yaml(text, problems);
  return *document->root;
}

TEST(Yaml, GivesOneTreeHoweverItIsSaved) {
  using namespace std::string_view_literals;
  const std::vector<std::pair<std::string_view, std::string_view>> cases = {
      {"a:\n- 1\n- b: c\n", "{a=[1 {b=c}]}"},
      {"\xEF\xBB\xBF"
       "a:\r\n- 1\r\n- b: c\r\n",
       "{a=[1 {b=c}]}"},
      {"a:\r- 1\r- b: c", "{a=[1 {b=c}]}"},
      {"{\n\t\"a\":[1,{\"b\":\"c\"}]\n}", "{a=[1 {b=c}]}"},
      {"a: [\n1, {b: c},\n]", "{a=[1 {b=c}]}"},
      {"\xFF\xFE"
       "a\0:\0 \0"
       "1\0"sv,
       "{a=1}"},
      {"# title\n---\na: 1\n---\n[[", "{a=1}"},
      {"[~, null, NULL, 'null', !!str null, 010]", "[~ ~ ~ null null 010]"},
      {"", "~"},
      {"[&x 1, *x, &x [2], *x]", "[1 1 [2] [2]]"},
      {"[&x {a: 1, b: 1}, {<<: *x, b: 2}]", "[{a=1 b=1} {b=2 a=1}]"},
      {"<<: [{a: 1}, {a: 2, <<: {b: 3}}]", "{a=1 b=3}"},
      {"'<<': 1", "{<<=1}"},
  };
  for (const auto& [text, tree] : cases) {
    Problems problems;
    const auto document = read_yaml(text, problems);
    ASSERT_EQ(problems.count(), 0) << text;
    EXPECT_EQ(in_flow_style(*document->root), tree);
  }
}

TEST(Yaml, NamesTheLineOfAFault) {
  using namespace std::string_literals;
  expect_verdicts({
      {"partitions:\n\t- queues: []\n", ":2: This line is indented with a tab."},
      {"partitions:\r\n  - name: default\r\n  \tqueues: []\r\n", ":3: This line is indented with a tab."},
      {"partitions:\n-\tqueues: []\n", ":2: This line is indented with a tab."},
      {"a: 1\nb: !<\n", ":2: This is not valid YAML"},
      {"partitions: [{queues: []},\n\nchecksum: 2\n", ":1: A [ on this line has no closing ]."},
      {"a: 1\nb: \xFF\n", ":2: This line is not plain text"},
      {"a: 1\n\nb: \0\n"s, ":3: This line is not plain text"},
      {"a: 1\nb: *c\n", ":2: The alias *c has no complete anchor"},
      {"a: &a 1\nb: &a [*a]\n", ":2: The alias *a has no complete anchor"},
      {with_root("<<: 1"), "Only mappings can be merged"},
      {with_root("properties: {{ values }}"), "used as a key"},
      {with_root("properties: {a: 1,\n'a': 2}"), ":2: The key \"a\" is already set on line 1"},
  });
}

TEST(Yaml, Booleans) {
  for (const auto* text : {"true", "True", "TRUE", "y", "Yes", "ON", "'yes'"}) {
    EXPECT_EQ(as_boolean(scalar_of(text)), true) << text;
  }
  for (const auto* text : {"false", "FALSE", "N", "no", "Off"}) EXPECT_EQ(as_boolean(scalar_of(text)), false) << text;
  for (const auto* text : {"'true'", "tRue", "1", "t", "[]"})
    EXPECT_EQ(as_boolean(scalar_of(text)), std::nullopt) << text;
}

TEST(Yaml, Counts) {
  const std::vector<std::pair<std::string_view, std::uint64_t>> cases = {
      {"0", 0},   {"+7", 7}, {"2.9", 2},   {"1e3", 1000}, {"1_000", 1000},
      {"010", 8}, {"09", 9}, {"0x1F", 31}, {"0b11", 3},   {"18446744073709551615", UINT64_MAX}};
  for (const auto& [text, count] : cases) EXPECT_EQ(as_count(scalar_of(text)), count) << text;
  for (const auto* text : {"'1'", "-1", "-0.5", "1k", "nan", "inf", "1e20", "0x", "true", "{}"}) {
    EXPECT_EQ(as_count(scalar_of(text)), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace alicorn
