#include "cel/resolver.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "cel/functions.h"
#include "cel/limits.h"
#include "cel/regex.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

// A method whose first arguments name variables, or whose arguments are not always evaluated.
struct Macro {
  std::string_view name;
  std::size_t arguments = 0;
  std::size_t variables = 0;
  Form form = Form::Literal;
};

constexpr auto kMacros = std::to_array<Macro>({
    {"all", 2, 1, Form::All},
    {"all", 3, 2, Form::All},
    {"exists", 2, 1, Form::Exists},
    {"exists", 3, 2, Form::Exists},
    {"exists_one", 2, 1, Form::ExistsOne},
    {"exists_one", 3, 2, Form::ExistsOne},
    {"existsOne", 2, 1, Form::ExistsOne},
    {"existsOne", 3, 2, Form::ExistsOne},
    {"filter", 2, 1, Form::Filter},
    {"map", 2, 1, Form::TransformList},
    {"map", 3, 1, Form::TransformList},
    {"transformList", 3, 2, Form::TransformList},
    {"transformList", 4, 2, Form::TransformList},
    {"transformMap", 3, 2, Form::TransformMap},
    {"transformMap", 4, 2, Form::TransformMap},
    {"transformMapEntry", 3, 2, Form::TransformMapEntry},
    {"transformMapEntry", 4, 2, Form::TransformMapEntry},
    {"sortBy", 2, 1, Form::SortBy},
    {"optMap", 2, 1, Form::OptMap},
    {"optFlatMap", 2, 1, Form::OptFlatMap},
    {"or", 1, 0, Form::OrOptional},
    {"orValue", 1, 0, Form::OrValue},
});
constexpr Macro kBind{"cel.bind", 2, 1, Form::Bind};

constexpr std::array kNamedTypes = {Kind::Null,  Kind::Bool, Kind::Int, Kind::Uint,     Kind::Double, Kind::String,
                                    Kind::Bytes, Kind::List, Kind::Map, Kind::Optional, Kind::Type};

class Resolver {
 public:
  explicit Resolver(std::uint64_t regex_steps) : regex_budget_(regex_steps) {}

  std::optional<Problem> resolve_all(Node& root) {
    visit(root);
    return problem_;
  }

 private:
  void fail(const Node& node, std::string cause) {
    if (!problem_) problem_ = Problem{.cause = std::move(cause), .offset = node.offset};
  }

  void visit(Node& node) {
    if (node.form == Form::Method) qualify(node);
    switch (node.form) {
      case Form::Variable: variable(node); break;
      case Form::Method: method(node); break;
      case Form::Call: call(node); break;
      default: visit_each(node.children);
    }
  }

  void visit_each(std::span<Node> nodes) {
    for (Node& node : nodes) visit(node);
  }

  bool in_scope(std::string_view name) const { return std::ranges::find(scope_, name) != scope_.end(); }

  // In `sets.contains(a, b)`, "sets" is a part of the function's name.
  void qualify(Node& node) const {
    const Node& receiver = node.children[0];
    if (receiver.form != Form::Variable) return;
    std::string name = fmt::format("{}.{}", receiver.name, node.name);
    if (in_scope(receiver.name) && name != kBind.name && !is_function(name)) return;
    node.form = Form::Call;
    node.name = std::move(name);
    node.children.erase(node.children.begin());
  }

  void variable(Node& node) {
    if (const auto found = std::find(scope_.rbegin(), scope_.rend(), node.name); found != scope_.rend()) {
      node.slot = scope_.rend() - found - 1;
    } else if (const auto* type = std::ranges::find(kNamedTypes, node.name, name_of); type != kNamedTypes.end()) {
      node.form = Form::Literal;
      node.value = Value::of_type(*type);
    } else {
      fail(node, fmt::format("there is no variable {}", excerpt(node.name)));
    }
  }

  void method(Node& node) {
    const auto* found = std::ranges::find_if(kMacros, [&](const Macro& known) {
      return known.name == node.name && known.arguments + 1 == node.children.size();
    });
    found == kMacros.end() ? function(node, Style::Method) : macro(node, *found);
  }

  void call(Node& node) {
    if (node.name == "has" && node.children.size() == 1) {
      presence_test(node);
    } else if (node.name == kBind.name && node.children.size() == 3) {
      std::swap(node.children[0], node.children[1]);  // The value is to cel.bind what the range is to a loop.
      macro(node, kBind);
    } else {
      function(node, Style::Global);
      // To Kubernetes `a in []` is false even if `a` is an error.
      if (node.name == "in" && node.children[1].form == Form::List && node.children[1].children.empty()) {
        node = {.value = Value::of_bool(false)};
      }
    }
  }

  void presence_test(Node& node) {
    Node& field = node.children[0];
    if (field.form != Form::Field || field.access != Access::Required) {
      fail(node, "has() needs a field, as in has(a.b)");
      return;
    }
    node.form = Form::Field;
    node.access = Access::Presence;
    node.children = std::exchange(field.children, {});
    visit_each(node.children);
  }

  void macro(Node& node, const Macro& known) {
    node.form = known.form;
    node.variables = known.variables;
    visit(node.children[0]);
    const auto names = std::span(node.children).subspan(1, known.variables);
    for (const Node& name : names) {
      if (name.form != Form::Variable) fail(name, fmt::format("{}() needs a variable's name", known.name));
      scope_.push_back(name.name);
    }
    if (names.size() == 2 && names[0].name == names[1].name) fail(names[1], "the two variables need different names");
    node.children.erase(node.children.begin() + 1, node.children.begin() + 1 + std::ssize(names));
    visit_each(std::span(node.children).subspan(1));
    scope_.resize(scope_.size() - known.variables);
  }

  void function(Node& node, Style style) {
    // In `url(a).getHost()` the function to name is the first.
    const std::size_t receivers = style == Style::Method ? 1 : 0;
    visit_each(std::span(node.children).first(receivers));
    node.form = Form::Call;
    node.overloads = find_overloads(node.name, style, node.children.size());
    if (node.overloads.empty()) {
      const bool known = is_function(node.name) || std::ranges::count(kMacros, node.name, &Macro::name) > 0;
      fail(node, fmt::format("the function {} {}", excerpt(node.name),
                             known ? "has the wrong arguments" : "is not supported"));
    }
    visit_each(std::span(node.children).subspan(receivers));
    const auto takes_regex = [](const Overload* overload) { return overload->parameters[1] == Kind::Regex; };
    if (std::ranges::any_of(node.overloads, takes_regex)) compile_pattern(node.children[1]);
  }

  void compile_pattern(Node& pattern) {
    if (pattern.form != Form::Literal || !pattern.value.is(Kind::String)) return;
    pattern.value = Regex::compile(pattern.value.text(), regex_budget_);
    if (regex_budget_.exhausted()) fail(pattern, "the regular expressions are too complex in all");
    if (pattern.value.is_error()) fail(pattern, pattern.value.text());
  }

  std::vector<std::string> scope_ = {"device"};
  Budget regex_budget_;
  std::optional<Problem> problem_;
};

}  // namespace

std::optional<Problem> resolve(Node& root, std::uint64_t regex_steps) {
  return Resolver(regex_steps).resolve_all(root);
}

}  // namespace alicorn::cel
