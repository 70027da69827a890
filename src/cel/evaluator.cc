#include "cel/evaluator.h"

#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cel/functions.h"
#include "cel/loop_result.h"
#include "cel/members.h"

namespace alicorn::cel {
namespace {

class Evaluator {
 public:
  Evaluator(const Value& device, Budget& budget) : variables_{device}, budget_(budget) {}

  Value evaluate(const Node& node) {
    if (!budget_.spend(1)) return out_of_steps();
    switch (node.form) {
      case Form::Literal: return node.value;
      case Form::Variable: return variables_[node.slot];
      case Form::Field:
      case Form::Index: return member(node);
      case Form::Call: return call(node);
      case Form::And: return chain(node, Form::All);
      case Form::Or: return chain(node, Form::Exists);
      case Form::Conditional: return conditional(node);
      case Form::List: return list(node);
      case Form::Map: return map(node);
      case Form::Bind: return evaluate_with(evaluate(node.children[0]), node.children[1]);
      case Form::OptMap:
      case Form::OptFlatMap: return map_optional(node);
      case Form::OrOptional:
      case Form::OrValue: return alternative(node);
      default: return loop(node);
    }
  }

 private:
  Value evaluate_with(Value variable, const Node& body) {
    variables_.push_back(std::move(variable));
    Value result = evaluate(body);
    variables_.pop_back();
    return result;
  }

  // Anything of another kind becomes an error.
  Value evaluate_as(Kind kind, const Node& node) {
    Value value = evaluate(node);
    if (value.is(kind)) return value;
    return wrong_kind(kind, value);
  }

  Value member(const Node& node) {
    Value container = evaluate(node.children[0]);
    if (container.is_error()) return container;
    // The key of an optional that is none is not evaluated.
    const bool needs_key = !container.is(Kind::Optional) || !container.items().empty();
    const Value key = needs_key ? evaluate(node.children[1]) : Value();
    return key.is_error() ? key : member_of(container, key, node.access, budget_);
  }

  Value call(const Node& node) {
    std::array<Value, kMostParameters> arguments;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      arguments[index] = evaluate(node.children[index]);
      if (arguments[index].is_error()) return arguments[index];
    }
    return call_function(node.overloads, Arguments(arguments).first(node.children.size()), budget_);
  }

  Value chain(const Node& node, Form form) {
    LoopResult result(form, budget_);
    for (const Node& operand : node.children) {
      result.add({}, evaluate(operand));
      if (result.decided()) break;
    }
    return std::move(result).finish();
  }

  Value conditional(const Node& node) {
    const Value condition = evaluate_as(Kind::Bool, node.children[0]);
    return condition.is_error() ? condition : evaluate(node.children[condition.as_bool() ? 1 : 2]);
  }

  // Of a list or a map. Nothing if it is left out.
  std::optional<Value> element(const Node& node) {
    if (!node.optional_element) return evaluate(node);
    Value optional = evaluate_as(Kind::Optional, node);
    if (optional.is_error()) return optional;
    return optional.items().empty() ? std::nullopt : std::optional(optional.items()[0]);
  }

  Value list(const Node& node) {
    std::vector<Value> items;
    for (const Node& child : node.children) {
      std::optional<Value> item = element(child);
      if (item && item->is_error()) return *item;
      if (item) items.push_back(std::move(*item));
    }
    return Value::of_list(std::move(items));
  }

  Value map(const Node& node) {
    auto built = std::make_shared<Map>();
    for (std::size_t index = 0; index < node.children.size(); index += 2) {
      const Value key = evaluate(node.children[index]);
      if (!is_key(key)) return wrong_kind(Kind::String, key);
      const std::optional<Value> value = element(node.children[index + 1]);
      if (value && value->is_error()) return *value;
      if (!budget_.spend(steps_to_find(*built, key))) return out_of_steps();
      if (value) {
        built->put(key, *value);
      } else {
        built->entries.erase(key);
      }
    }
    return Value::of_map(std::move(built));
  }

  Value map_optional(const Node& node) {
    Value optional = evaluate_as(Kind::Optional, node.children[0]);
    if (optional.is_error() || optional.items().empty()) return optional;
    const Value result = evaluate_with(optional.items()[0], node.children[1]);
    return node.form == Form::OptMap ? Value::some(result) : result;
  }

  Value alternative(const Node& node) {
    Value optional = evaluate_as(Kind::Optional, node.children[0]);
    if (optional.is_error()) return optional;
    if (optional.items().empty()) return evaluate(node.children[1]);
    return node.form == Form::OrValue ? optional.items()[0] : optional;
  }

  Value loop(const Node& node) {
    const Value range = evaluate(node.children[0]);
    LoopResult result(node.form, budget_);
    if (range.is(Kind::List)) {
      for (std::int64_t index = 0; index < std::ssize(range.items()) && !result.decided(); ++index) {
        const Value& item = range.items()[index];
        iterate(node, node.variables == 2 ? Value::of_int(index) : item, item, result);
      }
    } else if (range.is(Kind::Map) && node.form != Form::SortBy) {
      for (const auto& [key, value] : range.map().entries) {
        iterate(node, key, value, result);
        if (result.decided()) break;
      }
    } else {
      return wrong_kind(Kind::List, range);
    }
    return std::move(result).finish();
  }

  void iterate(const Node& node, const Value& first, const Value& second, LoopResult& result) {
    variables_.push_back(first);
    if (node.variables == 2) variables_.push_back(second);
    const Value wanted = node.children.size() == 3 ? evaluate_as(Kind::Bool, node.children[1]) : Value::of_bool(true);
    if (wanted.is_error()) {
      result.add(first, wanted);
    } else if (wanted.as_bool()) {
      result.add(first, evaluate(node.children.back()));
    }
    variables_.resize(variables_.size() - node.variables);
  }

  std::vector<Value> variables_;  // By slot.
  Budget& budget_;
};

}  // namespace

Value evaluate_tree(const Node& root, const Value& device, Budget& budget) {
  return Evaluator(device, budget).evaluate(root);
}

}  // namespace alicorn::cel
