#include "sim/workloads/slurm_values.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "config/spelling.h"
#include "sim/workloads/workload.h"

namespace alicorn::sim {

std::optional<Instant> parse_slurm_time(std::string_view text) {
  for (const char* format : {"%Y-%m-%d%ET%H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S", "%Y-%m-%d%ET%H:%M:%E*S%Ez",
                             "%Y-%m-%d %H:%M:%E*S%Ez", "%Y/%m/%d %H:%M:%E*S", "%s"}) {
    absl::Time time;
    if (!absl::ParseTime(format, std::string(text), &time, nullptr)) continue;
    if (time < absl::UnixEpoch() || time > absl::UnixEpoch() + absl::FromChrono(kLongestTime)) return std::nullopt;
    return Instant(std::chrono::seconds(absl::ToUnixSeconds(time)));
  }
  return std::nullopt;
}

std::optional<Duration> parse_slurm_duration(std::string_view text) {
  std::uint32_t days = 0;
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  if (has_days && !absl::SimpleAtoi(std::string(text.substr(0, dash)), &days)) return std::nullopt;
  const std::vector<std::string> parts = absl::StrSplit(std::string(text.substr(has_days ? dash + 1 : 0)), ':');
  if (parts.size() != 3 && (parts.size() != 2 || has_days)) return std::nullopt;
  std::chrono::seconds time{};
  for (const std::string& part : parts) {
    std::uint32_t count = 0;
    if (!absl::SimpleAtoi(part, &count)) return std::nullopt;
    time = time * 60 + std::chrono::seconds(count);
  }
  time += std::chrono::days(days);
  if (time > std::chrono::floor<std::chrono::seconds>(kLongestTime)) return std::nullopt;
  return time;
}

std::optional<double> parse_slurm_amount(std::string_view text, double unit) {
  constexpr std::string_view kSuffixes = "KMGTP";
  constexpr double kLargestAmount = 1e18;
  if (text.empty()) return std::nullopt;
  if (const std::size_t suffix = kSuffixes.find(absl::ascii_toupper(text.back())); suffix != std::string_view::npos) {
    unit = std::pow(1024, suffix + 1);
    text.remove_suffix(1);
  }
  double count = 0;
  if (absl::SimpleAtod(std::string(text), &count) && count >= 0 && count * unit <= kLargestAmount) return count * unit;
  return std::nullopt;
}

std::optional<Tres> parse_tres(std::string_view text) {
  constexpr double kMegabyte = 1 << 20;
  Tres tres;
  double typed_gpus = 0;
  const std::vector<std::string> items = absl::StrSplit(std::string(text), ',', absl::SkipWhitespace());
  for (const std::string& item : items) {
    if (!item.contains('=')) return std::nullopt;
    const std::pair<std::string, std::string> field = absl::StrSplit(item, absl::MaxSplits('=', 1));
    const std::string name = lower_case(trimmed(field.first));
    double* total = nullptr;
    if (name == "node") total = &tres.nodes;
    if (name == "cpu") total = &tres.cpus;
    if (name == "mem") total = &tres.memory_bytes;
    if (name == "gres/gpu") total = &tres.gpus;
    if (name.starts_with("gres/gpu:")) total = &typed_gpus;
    if (total == nullptr) continue;
    const std::optional<double> amount = parse_slurm_amount(trimmed(field.second), name == "mem" ? kMegabyte : 1);
    if (!amount) return std::nullopt;
    *total += *amount;
  }
  // A site may track GPUs by model, in all, or both ways at once.
  if (tres.gpus == 0) tres.gpus = typed_gpus;
  return tres;
}

}  // namespace alicorn::sim
