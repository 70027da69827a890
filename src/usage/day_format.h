#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "usage/book.h"

// The stored form of days. docs/usage.md describes it.
namespace alicorn::usage {

// Seven days fit one ConfigMap.
constexpr std::size_t kMostDayBytes = 140UZ << 10;
// Of rows, by bytes_of(). Names that compress well must not fill the memory.
constexpr std::size_t kMostRowBytes = 2UZ << 20;
constexpr std::size_t kMostSpansPerDay = 64;

// "2026-11-01"
std::string date_text(Date date);
std::optional<Date> parse_date(std::string_view text);
std::string_view name_of(Lacks lacks);

// Merges the day's rows and spans as far as needed for kMostDayBytes.
Packed fit_and_pack(Date date, Day& day, const NameSet& listed);
std::optional<Day> unpack_day(Date date, std::string_view packed);

// A book without its closed days, and who wrote it.
struct Head {
  Book book;
  std::string writer;
};

std::string pack_head(const Book& book, std::string_view writer);
std::optional<Head> unpack_head(std::string_view packed);

}  // namespace alicorn::usage
