#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "model/record.h"

namespace alicorn::test {

// Counts what runs have done, which shows that they reach the code that they are meant to.
class Tally {
 public:
  void count_line(std::string_view line);
  void count(const Record& record);
  void print() const;

 private:
  std::map<std::string_view, std::uint64_t> counts_;
};

}  // namespace alicorn::test
