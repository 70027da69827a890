#pragma once

#include <optional>
#include <string_view>

#include "base/time.h"

// Values as Slurm prints them. Each function returns nothing for any other text.
namespace alicorn::sim {

// "2026-03-01T09:30:00", or seconds since 1970. A time without a zone is read as UTC.
std::optional<Instant> parse_slurm_time(std::string_view text);
// "1-12:00:00", "36:00:00" or "05:30", which is minutes and seconds.
std::optional<Duration> parse_slurm_duration(std::string_view text);
// "4", "512M" or "187.50G", in powers of 1024. `unit` is what a number without a suffix counts.
std::optional<double> parse_slurm_amount(std::string_view text, double unit = 1);

// A whole job's trackable resources. Zero stands for one that is not listed.
struct Tres {
  double nodes = 0;
  double cpus = 0;
  double memory_bytes = 0;
  double gpus = 0;
};

// "cpu=8,gres/gpu=2,mem=64G,node=1"
std::optional<Tres> parse_tres(std::string_view text);

}  // namespace alicorn::sim
