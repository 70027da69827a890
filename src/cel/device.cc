#include <fmt/format.h>

#include <memory>
#include <utility>

#include "base/overloaded.h"
#include "cel/library/libraries.h"
#include "cel/selector.h"
#include "cel/text.h"
#include "cel/value.h"

namespace alicorn::cel {
namespace {

std::shared_ptr<Map> no_domains() { return std::make_shared<Map>(Map{.depth = 2, .missing_is_empty = true}); }

void put_in_domain(Map& domains, std::string_view domain, std::string_view name, Value value) {
  Value& names = domains.entries[Value::of_string(std::string(domain))];
  if (!names.is(Kind::Map)) names = Value::of_map(std::make_shared<Map>());
  // No evaluation outlives its call, so only the device refers to this map.
  const_cast<Map&>(names.map()).put(Value::of_string(std::string(name)), std::move(value));
}

}  // namespace

Device::Device(std::string driver, bool allows_multiple_allocations)
    : attributes_(no_domains()), capacity_(no_domains()), fields_(std::make_shared<Map>()) {
  fields_->put(Value::of_string("driver"), Value::of_string(std::move(driver)));
  fields_->put(Value::of_string("allowMultipleAllocations"), Value::of_bool(allows_multiple_allocations));
  fields_->put(Value::of_string("attributes"), Value::of_map(attributes_));
  fields_->put(Value::of_string("capacity"), Value::of_map(capacity_));
}

void Device::add_attribute(std::string_view domain, std::string_view name, const Attribute& value) {
  const Overloaded convert{
      [&](std::monostate) { return Value::error(fmt::format("the attribute {} has an unknown type", excerpt(name))); },
      [](std::int64_t number) { return Value::of_int(number); },
      [](bool flag) { return Value::of_bool(flag); },
      [](const std::string& text) { return Value::of_string(text); },
      [](const Version& version) { return semver_value(version.text); },
  };
  put_in_domain(*attributes_, domain, name, std::visit(convert, value));
}

void Device::add_capacity(std::string_view domain, std::string_view name, std::string_view quantity) {
  put_in_domain(*capacity_, domain, name, quantity_value(quantity));
}

}  // namespace alicorn::cel
