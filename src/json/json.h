#pragma once

#include <simdjson.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sorted_map.h"
#include "base/time.h"

namespace alicorn {

// A view of a JSON value that may be missing. Kubernetes omits what is empty, so a value that is missing, null or of
// another type reads as empty, and a chain of look-ups needs no checks. A view is valid until its JsonDocument is
// destroyed, or its parser is used again.
class Json {
 public:
  struct Field;
  template <typename Value, typename Position>
  class Range;
  using Items = Range<Json, simdjson::dom::array::iterator>;
  using Fields = Range<Field, simdjson::dom::object::iterator>;

  Json() = default;
  explicit Json(simdjson::dom::element element) : element_(element), present_(!element.is_null()) {}

  // Parses the text of an annotation. Invalid JSON reads as missing. The view is valid until this thread's next call.
  static Json embedded(std::string_view text);

  const simdjson::dom::element& element() const { return element_; }  // The value must be present.

  explicit operator bool() const { return present_; }
  bool is_text() const { return present_ && element_.is_string(); }
  bool is_integer() const { return as<std::int64_t>().has_value(); }
  bool is_bool() const { return present_ && element_.is_bool(); }
  bool is_array() const { return present_ && element_.is_array(); }
  bool is_object() const { return present_ && element_.is_object(); }
  bool is_array_of_texts() const;

  // If the key is repeated, this finds the first field. The API server and the scheduler never repeat a key.
  Json operator[](std::string_view key) const;
  // Finds the last field with the key, as Go does. Use it for text from a program that may repeat a key.
  Json last(std::string_view key) const;
  // Finds the last field with the key in any case, as Go reads an annotation into a struct.
  Json in_any_case(std::string_view key) const;
  Items items() const;
  Fields fields() const;
  Json first_item() const;
  std::vector<Json> item_vector() const;

  std::string_view text() const { return as<std::string_view>().value_or(std::string_view()); }
  std::string string() const { return std::string(text()); }
  bool is_true() const { return as<bool>().value_or(false); }
  std::int64_t integer() const { return as<std::int64_t>().value_or(0); }
  // Returns nullopt unless the value is a whole number that fits, whether it is written as 3 or as 3.0.
  std::optional<std::int32_t> int32() const;
  double number() const { return as<double>().value_or(0); }
  // Returns a number in decimal or scientific notation, or an empty string for any other value.
  std::string number_text() const;
  std::optional<Instant> instant() const;
  std::vector<std::string> strings() const;
  StringMap string_map() const;
  SortedMap<std::int64_t> integer_map() const;

 private:
  template <typename Value>
  std::optional<Value> as() const {
    Value value{};
    if (!present_ || element_.get(value) != simdjson::SUCCESS) return std::nullopt;
    return value;
  }

  simdjson::dom::element element_;
  bool present_ = false;
};

// Clamps to between zero and some 30 years, so that the result can be added to any Json::instant().
Duration bounded_seconds(std::int64_t seconds);

struct Json::Field {
  explicit Field(const simdjson::dom::key_value_pair& pair) : key(pair.key), value(pair.value) {}

  std::string_view key;
  Json value;
};

template <typename Value, typename Position>
class Json::Range {
 public:
  struct Iterator {
    Position position;

    Value operator*() const { return Value(*position); }
    void operator++() { ++position; }
    bool operator==(const Iterator& other) const { return position == other.position; }
  };

  Range() = default;
  Range(Position first, Position last) : first_{first}, last_{last} {}

  Iterator begin() const { return first_; }
  Iterator end() const { return last_; }
  bool empty() const { return first_ == last_; }

 private:
  Iterator first_{};
  Iterator last_{};
};

}  // namespace alicorn
