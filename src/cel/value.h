#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace alicorn::cel {

struct List;
struct Map;
struct Quantity;
class Regex;
struct Semver;

enum class Kind : std::uint8_t {
  Absent,  // In a signature, after the last parameter.
  Any,     // In a signature.
  Null,
  Bool,
  Int,
  Uint,
  Double,
  String,
  Bytes,
  List,
  Map,
  Optional,
  Type,
  Quantity,
  Semver,
  Regex,  // A literal pattern, once it is compiled.
  Error,
};

std::string_view name_of(Kind kind);

// Immutable, and a copy shares the contents. No list holds an error, and a map only a device's bad attribute.
class Value {
 public:
  Value() = default;

  static Value of_bool(bool value) { return {Kind::Bool, value}; }
  static Value of_int(std::int64_t value) { return {Kind::Int, value}; }
  static Value of_uint(std::uint64_t value) { return {Kind::Uint, value}; }
  static Value of_double(double value) { return {Kind::Double, value}; }
  static Value of_type(Kind kind) { return {Kind::Type, kind}; }
  static Value of_string(std::string text);
  static Value of_bytes(std::string bytes);
  static Value of_quantity(const Quantity& quantity);
  static Value of_semver(Semver version);
  static Value of_regex(std::shared_ptr<const Regex> regex);
  static Value error(std::string message);
  static Value none();
  // These three give an error for what would be nested too deeply.
  static Value some(Value content);
  static Value of_list(std::vector<Value> items);
  static Value of_map(std::shared_ptr<const Map> map);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_error() const { return is(Kind::Error); }
  bool is_number() const { return is(Kind::Int) || is(Kind::Uint) || is(Kind::Double); }
  bool is_text() const { return is(Kind::String) || is(Kind::Bytes); }
  int depth() const;

  bool as_bool() const { return std::get<bool>(data_); }
  std::int64_t as_int() const { return std::get<std::int64_t>(data_); }
  std::uint64_t as_uint() const { return std::get<std::uint64_t>(data_); }
  double as_double() const { return std::get<double>(data_); }
  Kind as_type() const { return std::get<Kind>(data_); }
  const std::string& text() const { return shared<std::string>(); }  // Of a string, bytes or an error.
  const std::vector<Value>& items() const;                           // Of a list, or the one or none of an optional.
  const Map& map() const { return shared<Map>(); }
  const Quantity& quantity() const { return shared<Quantity>(); }
  const Semver& semver() const { return shared<Semver>(); }
  const Regex& regex() const { return shared<Regex>(); }

  // Of a number of any kind.
  template <typename Number>
  Number number_as() const {
    if (is(Kind::Int)) return static_cast<Number>(as_int());
    return is(Kind::Uint) ? static_cast<Number>(as_uint()) : static_cast<Number>(as_double());
  }

 private:
  // The kind says what the pointer points to.
  using Data = std::variant<bool, std::int64_t, std::uint64_t, double, Kind, std::shared_ptr<const void>>;

  Value(Kind kind, Data data) : kind_(kind), data_(std::move(data)) {}

  static Value container(Kind kind, std::vector<Value> items);

  template <typename Contents>
  const Contents& shared() const {
    return *static_cast<const Contents*>(std::get<std::shared_ptr<const void>>(data_).get());
  }

  Kind kind_ = Kind::Null;
  Data data_;
};

struct List {
  std::vector<Value> items;
  int depth = 1;
};

// A bool, a string, or a number other than NaN.
bool is_key(const Value& value);

struct KeyOrder {
  bool operator()(const Value& a, const Value& b) const;
};

struct Map {
  std::map<Value, Value, KeyOrder> entries;
  int depth = 1;
  bool missing_is_empty = false;  // So are a device's domains, to all but `in`, size and iteration.

  // False if it replaced a value.
  bool put(const Value& key, Value value);
};

// The steps that it takes to read a value once, not counting the elements of a container.
std::uint64_t steps_to_read(const Value& value);

Value out_of_steps();
Value wrong_kind(Kind expected, const Value& found);  // Passes `found` on if it is an error.

}  // namespace alicorn::cel
