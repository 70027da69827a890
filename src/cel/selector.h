#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "cel/limits.h"

// The CEL expressions of DRA's device selectors. The API server has checked their types, so here a wrong type is an
// error of the evaluation. cel/limits.h has the limits.
namespace alicorn::cel {

struct Map;
struct Node;

struct Version {
  std::string text;
};

// std::monostate is an attribute of a type that we do not know: reading it is an error.
using Attribute = std::variant<std::monostate, std::int64_t, bool, std::string, Version>;

// The variable `device`. Reading a malformed version or quantity is an error too.
class Device {
 public:
  Device(std::string driver, bool allows_multiple_allocations);
  Device(Device&&) noexcept = default;
  Device& operator=(Device&&) noexcept = default;

  void add_attribute(std::string_view domain, std::string_view name, const Attribute& value);
  void add_capacity(std::string_view domain, std::string_view name, std::string_view quantity);

 private:
  friend class Selector;

  std::shared_ptr<Map> attributes_;
  std::shared_ptr<Map> capacity_;
  std::shared_ptr<Map> fields_;  // Refers to the two above.
};

struct Verdict {
  std::expected<bool, std::string> matches;
  std::uint64_t steps = 0;  // The work that it took, at most max_steps.
};

// Immutable, and cheap to copy.
class Selector {
 public:
  // The error is one short sentence for a user: a syntax error with its position, a passed limit, or the name of a
  // function that we lack. `regex_steps` are for compiling its literal regular expressions.
  static std::expected<Selector, std::string> compile(std::string_view expression,
                                                      std::uint64_t regex_steps = limits::kLiteralRegexSteps);

  // Time and memory are at most proportional to max_steps. Needing more is an error that `|| true` does not hide.
  Verdict evaluate(const Device& device, std::uint64_t max_steps) const;

 private:
  explicit Selector(std::shared_ptr<const Node> root);

  std::shared_ptr<const Node> root_;
};

}  // namespace alicorn::cel
