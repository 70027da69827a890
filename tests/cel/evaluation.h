#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "cel/selector.h"

namespace alicorn::cel {

constexpr std::uint64_t kTestSteps = 100'000;

inline Device example_gpu() {
  Device device("gpu.example.com", false);
  device.add_attribute("gpu.example.com", "model", std::string("A100"));
  device.add_attribute("gpu.example.com", "cores", std::int64_t{108});
  device.add_attribute("gpu.example.com", "shared", true);
  device.add_attribute("gpu.example.com", "firmware", Version{"8.1.2-rc.1+b5"});
  device.add_attribute("pci.example.com", "root", std::string("pci0"));
  device.add_capacity("gpu.example.com", "memory", "40Gi");
  return device;
}

// "true", "false", "error: ..." or, if it does not compile, "refused: ...".
inline std::string outcome(std::string_view expression, const Device& device = example_gpu()) {
  const auto selector = Selector::compile(expression);
  if (!selector) return "refused: " + selector.error();
  const Verdict verdict = selector->evaluate(device, kTestSteps);
  if (!verdict.matches) return "error: " + verdict.matches.error();
  return *verdict.matches ? "true" : "false";
}

inline void expect_true(std::initializer_list<std::string_view> expressions) {
  for (const std::string_view expression : expressions) EXPECT_EQ(outcome(expression), "true") << expression;
}

inline void expect_false(std::initializer_list<std::string_view> expressions) {
  for (const std::string_view expression : expressions) EXPECT_EQ(outcome(expression), "false") << expression;
}

struct Failure {
  std::string expression;
  std::string_view says;
};

inline void expect_failures(const std::string& prefix, std::initializer_list<Failure> failures) {
  for (const auto& [expression, says] : failures) {
    EXPECT_THAT(outcome(expression), testing::AllOf(testing::StartsWith(prefix), testing::HasSubstr(says)))
        << expression.substr(0, 200);
  }
}

inline void expect_errors(std::initializer_list<Failure> failures) { expect_failures("error: ", failures); }
inline void expect_refusals(std::initializer_list<Failure> failures) { expect_failures("refused: ", failures); }

}  // namespace alicorn::cel
