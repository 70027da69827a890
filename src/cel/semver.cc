#include "cel/semver.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace alicorn::cel {
namespace {

// Removes the text up to the first separator, and that too. After the last part, `rest` is nothing.
std::string_view take_part(std::optional<std::string_view>& rest, char separator) {
  const std::size_t end = rest->find(separator);
  const std::string_view part = rest->substr(0, end);
  rest = end == std::string_view::npos ? std::nullopt : std::optional(rest->substr(end + 1));
  return part;
}

bool is_numeric(std::string_view part) { return std::ranges::all_of(part, absl::ascii_isdigit); }

std::optional<std::uint64_t> read_version_number(std::string_view part) {
  std::uint64_t number = 0;
  if (!is_numeric(part) || (part.size() > 1 && part[0] == '0')) return std::nullopt;
  if (std::from_chars(part.begin(), part.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

bool is_build_part(std::string_view part) {
  return !part.empty() && std::ranges::all_of(part, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
}

bool is_pre_release_part(std::string_view part) {
  return is_numeric(part) ? read_version_number(part).has_value() : is_build_part(part);
}

bool all_parts(std::optional<std::string_view> rest, bool (*is_valid)(std::string_view)) {
  while (rest) {
    if (!is_valid(take_part(rest, '.'))) return false;
  }
  return true;
}

// Numbers come before words, and have no leading zeros, so the shorter is the smaller.
auto rank_of_part(std::string_view part) { return std::pair(is_numeric(part) ? part.size() : SIZE_MAX, part); }

}  // namespace

std::optional<Semver> read_semver(std::string_view text) {
  std::optional<std::string_view> build = text;
  std::optional<std::string_view> pre_release = take_part(build, '+');
  std::optional<std::string_view> numbers = take_part(pre_release, '-');
  Semver version{.pre_release = std::string(pre_release.value_or(""))};
  for (std::uint64_t& number : version.numbers) {
    const auto read = numbers ? read_version_number(take_part(numbers, '.')) : std::nullopt;
    if (!read) return std::nullopt;
    number = *read;
  }
  if (numbers || !all_parts(pre_release, is_pre_release_part) || !all_parts(build, is_build_part)) return std::nullopt;
  return version;
}

std::optional<Semver> read_loose_semver(std::string_view text) {
  std::optional<std::string_view> rest = text.substr(text.starts_with('v') ? 1 : 0);
  std::string strict;
  for (int index = 0; index < 3; ++index) {
    std::string_view part = "0";
    if (rest) part = index < 2 ? take_part(rest, '.') : *rest;
    while (part.size() > 1 && part[0] == '0' && absl::ascii_isdigit(part[1])) part.remove_prefix(1);
    if (index < 2 && !is_numeric(part)) return std::nullopt;
    // Kubernetes reads "1.2.-rc" as "1.2.0-rc".
    if (part.size() > 1 && !absl::ascii_isdigit(part[0])) strict += '0';
    strict.append(part).append(index < 2 ? "." : "");
  }
  return read_semver(strict);
}

std::strong_ordering precedence(const Semver& a, const Semver& b) {
  if (a.numbers != b.numbers) return a.numbers <=> b.numbers;
  // A release comes after its pre-releases.
  if (a.pre_release.empty() || b.pre_release.empty()) return b.pre_release.size() <=> a.pre_release.size();
  std::optional<std::string_view> rest_a = a.pre_release;
  std::optional<std::string_view> rest_b = b.pre_release;
  while (rest_a && rest_b) {
    const auto order = rank_of_part(take_part(rest_a, '.')) <=> rank_of_part(take_part(rest_b, '.'));
    if (std::is_neq(order)) return order;
  }
  return rest_a <=> rest_b;
}

}  // namespace alicorn::cel
