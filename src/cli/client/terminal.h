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
  // After a failed write, later calls do nothing.
  void write(std::string_view text);
  bool is_open() const { return error_ == 0; }
  // A closed pipe does not count as an error.
  OrError<void> outcome() const;

 private:
  int error_ = 0;
};

}  // namespace alicorn::cli
