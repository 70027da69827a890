#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "config/yaml_fields.h"
#include "sim/workloads/job_stream.h"

namespace alicorn::sim {

// One mapping of a workload file, with the kinds of value that only such files have. A faulty value is reported, and
// then reads as some valid one.
class WorkloadValues : public YamlFields {
 public:
  WorkloadValues(const YamlNode& node, std::string_view subject, Keys keys, Problems& problems);

  void require(std::string_view key, std::string_view example) const;

  std::int64_t integer(std::string_view key, Range allowed, std::int64_t unset) const;
  std::int64_t integer_in(const WrittenText& written, std::string_view key, Range allowed) const;
  // Reads "4" or "4..8". The default is 1.
  Range integers(std::string_view key, Range allowed) const;
  Duration duration(std::string_view key, Duration unset = {}) const;
  // Reads "5m" or "5m..20m", rounded up to whole seconds.
  Range seconds(std::string_view key) const;
  // Returns an empty string if the key is not set.
  std::string_view choice(std::string_view key, Keys choices) const;
  StringMap labels(std::string_view key) const;
  // Reads resources under our names for them, and leaves out zeros.
  ResourceMap resources(std::string_view key) const;

 private:
  Duration duration_in(const WrittenText& written, std::string_view key) const;
  template <typename ReadEnd>
  Range range(const WrittenText& written, std::string_view key, ReadEnd read_end) const;

  int line_;
  std::string_view subject_;
  Problems& found_;
  bool keys_are_known_;
};

}  // namespace alicorn::sim
