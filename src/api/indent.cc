#include "api/indent.h"

#include <cstddef>
#include <string>
#include <utility>

namespace alicorn::api {
namespace {

// The indenter takes one character at a time, since a piece of a stream may end anywhere.
class Indenter {
 public:
  void add(char c, std::string& out) {
    if (in_string_) {
      out += c;
      in_string_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
      return;
    }
    const bool closes = c == '}' || c == ']';
    if (closes) --depth_;
    if (closes != just_opened_) new_line(out);  // An empty object or list stays on its line.
    out += c;
    if (c == ',') new_line(out);
    if (c == ':') out += ' ';
    in_string_ = c == '"';
    just_opened_ = c == '{' || c == '[';
    if (just_opened_) ++depth_;
  }

 private:
  void new_line(std::string& out) const { out.append(1, '\n').append(2 * depth_, ' '); }

  std::size_t depth_ = 0;
  bool just_opened_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace

JsonStream indented(JsonStream compact) {
  return [compact = std::move(compact), indenter = Indenter()](std::string& out) mutable {
    std::string piece;
    const bool more = compact(piece);
    for (const char c : piece) indenter.add(c, out);
    return more;
  };
}

}  // namespace alicorn::api
