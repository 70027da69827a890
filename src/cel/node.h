#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cel/members.h"
#include "cel/value.h"

namespace alicorn::cel {

struct Overload;

// Each comment lists the children.
enum class Form : std::uint8_t {
  Literal,
  Variable,
  Field,        // container, name
  Index,        // container, key
  Call,         // arguments. An operator is one too.
  Method,       // receiver, arguments. Resolving leaves none.
  And,          // two or more operands
  Or,           // two or more operands
  Conditional,  // condition, then, else
  List,         // elements
  Map,          // key, value, key, value...

  // Resolving makes the rest out of methods.
  Bind,        // value, body
  OptMap,      // optional, body
  OptFlatMap,  // optional, body
  OrOptional,  // optional, alternative
  OrValue,     // optional, alternative
  // The loops: range, a filter if there are three, body.
  All,
  Exists,
  ExistsOne,
  Filter,
  TransformList,
  TransformMap,
  TransformMapEntry,
  SortBy,
};

struct Node {
  Form form = Form::Literal;
  std::size_t offset = 0;  // Into the expression.
  std::string name;        // Of a variable or a function.
  Value value;             // Of a literal.
  std::vector<Node> children;
  int depth = 1;
  Access access = Access::Required;  // Of a field or an index.
  bool optional_element = false;     // Written with "?" in a list or a map, which leaves it out if it is none.

  // Set by resolving.
  std::size_t slot = 0;       // Of a variable: how many were in scope when it was declared.
  std::size_t variables = 0;  // That a macro declares.
  std::vector<const Overload*> overloads;
};

}  // namespace alicorn::cel
