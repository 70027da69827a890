#pragma once

#include <optional>
#include <vector>

#include "cel/budget.h"
#include "cel/node.h"
#include "cel/value.h"

namespace alicorn::cel {

// Gathers what the body of `all`, `map` or another loop gives for each element. && and || are All and Exists.
class LoopResult {
 public:
  LoopResult(Form form, Budget& budget) : form_(form), budget_(budget) {}

  // `first` is the value of the loop's first variable.
  void add(const Value& first, const Value& body);

  // Whether no further element can change the result.
  bool decided() const { return decided_ || budget_.exhausted(); }

  Value finish() &&;

 private:
  void decide(Value result);
  void add_condition(const Value& first, const Value& body);
  void add_entry(const Value& key, const Value& value);

  Form form_;
  Budget& budget_;
  bool decided_ = false;
  std::optional<Value> result_;  // Until it is decided, an error that a later element may yet outweigh.
  std::vector<Value> items_;
  std::vector<Value> sort_keys_;
  Map map_;
};

}  // namespace alicorn::cel
