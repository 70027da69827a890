#pragma once

#include <string_view>

#include "cli/client/options.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

// Standard output.
class Terminal {
 public:
  Terminal();

  static Style style();
  // After a failure it writes nothing more.
  void write(std::string_view text);
  bool is_open() const { return error_ == 0; }
  // That the reader has gone is no error.
  OrError<void> outcome() const;

 private:
  int error_ = 0;
};

}  // namespace alicorn::cli
