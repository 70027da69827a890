#include "cel/functions.h"

#include <fmt/format.h>

#include <algorithm>

#include "cel/library/libraries.h"

namespace alicorn::cel {
namespace {

auto all_libraries() {
  return std::array{operator_library(), conversion_library(), string_library(),   regex_library(),
                    list_library(),     optional_library(),   quantity_library(), semver_library()};
}

std::size_t count_parameters(const Overload& overload) {
  return std::ranges::find(overload.parameters, Kind::Absent) - overload.parameters.begin();
}

bool takes(const Overload& overload, Arguments arguments) {
  return std::equal(arguments.begin(), arguments.end(), overload.parameters.begin(),
                    [](const Value& argument, Kind kind) { return kind == Kind::Any || argument.is(kind); });
}

}  // namespace

bool is_function(std::string_view name) {
  return std::ranges::any_of(
      all_libraries(), [name](Library library) { return std::ranges::count(library, name, &Overload::name) > 0; });
}

std::vector<const Overload*> find_overloads(std::string_view name, Style style, std::size_t arguments) {
  std::vector<const Overload*> found;
  for (const Library library : all_libraries()) {
    for (const Overload& overload : library) {
      const bool in_style = overload.style == style || overload.style == Style::Either;
      if (overload.name == name && in_style && count_parameters(overload) == arguments) found.push_back(&overload);
    }
  }
  return found;
}

Value call_function(std::span<const Overload* const> overloads, Arguments arguments, Budget& budget) {
  for (const Value& argument : arguments) {
    if (!budget.spend(steps_to_read(argument) - 1)) return out_of_steps();
  }
  for (const Overload* overload : overloads) {
    if (takes(*overload, arguments)) return overload->apply(arguments, budget);
  }
  return no_overload(overloads.front()->name, arguments);
}

Value no_overload(std::string_view name, Arguments arguments) {
  std::vector<std::string_view> kinds;
  for (const Value& argument : arguments) kinds.push_back(name_of(argument.kind()));
  return Value::error(fmt::format("\"{}\" does not take ({})", name, fmt::join(kinds, ", ")));
}

}  // namespace alicorn::cel
