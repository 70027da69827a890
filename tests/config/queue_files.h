#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "config/load_queue_file.h"

namespace alicorn {

// Each of these takes the inside of a flow mapping or list, and gives a whole file.
inline std::string with_partition(std::string_view keys) { return fmt::format("partitions: [{{{}}}]", keys); }
inline std::string with_root(std::string_view keys) {
  return with_partition(fmt::format("queues: [{{name: root, {}}}]", keys));
}
inline std::string with_queues(std::string_view queues) { return with_root(fmt::format("queues: [{}]", queues)); }
inline std::string with_queue_a(std::string_view keys) { return with_queues(fmt::format("{{name: a, {}}}", keys)); }

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

// Fills in the pattern's {} with 0, 1, 2 and so on, and joins the results.
inline std::string numbered(std::string_view pattern, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(pattern), i);
  return all;
}

inline std::vector<std::string> problems_of(std::string_view text) {
  std::vector<std::string> lines;
  if (const auto file = load_queue_file(text); !file) {
    for (const ConfigProblem& problem : file.error()) lines.push_back(describe(problem, "queues.yaml"));
  }
  return lines;
}

inline std::shared_ptr<const QueueFile> loaded(std::string_view text) {
  const auto file = load_queue_file(text);
  if (!file) throw std::invalid_argument(describe(file.error().front(), "queues.yaml"));
  return *file;
}

inline PartitionConfig partition_of(std::string_view text) { return loaded(text)->default_partition(); }
inline QueueConfig queue_a(std::string_view keys) { return partition_of(with_queue_a(keys)).root.children.at(0); }

constexpr std::string_view kValid;

struct Verdict {
  std::string text;
  std::string_view problem;  // kValid, or a part of the one and only message.
};

inline void expect_verdicts(std::initializer_list<Verdict> verdicts) {
  for (const auto& [text, problem] : verdicts) {
    SCOPED_TRACE(text.substr(0, 400));
    if (problem == kValid) {
      EXPECT_THAT(problems_of(text), testing::IsEmpty());
    } else {
      EXPECT_THAT(problems_of(text), testing::ElementsAre(testing::HasSubstr(std::string(problem))));
    }
  }
}

}  // namespace alicorn
