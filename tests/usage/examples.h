#pragma once

#include <chrono>
#include <random>
#include <string>

#include "usage/summary.h"

namespace alicorn::usage {

inline const Instant kMidnight = Date(std::chrono::year(2026) / 11 / 1);
inline const NameSet kListed = {"gpu", "memory", "pods", "vcore"};

inline Instant at_hour(double hour) {
  return kMidnight + std::chrono::round<Duration>(std::chrono::duration<double, std::ratio<3600>>(hour));
}

// One GPU. With no end, this is its beginning.
inline UsageChange gpu_of(const std::string& user, Instant from, Instant until = kNever) {
  return {.owner = {"root.a", "ml", user}, .size = {{"gpu", 1}}, .from = from, .until = until};
}

inline Summary by_user(const Book& book, Period period) {
  return summarize(book, period, &UsageOwner::user, [](const UsageOwner&, const Use&) { return true; }, kListed);
}

inline double gpu_hours(const Book& book, const std::string& user, Period period) {
  return by_user(book, period).rows[user].pods["gpu"] / 3600;
}

inline double gpu_hours(const Book& book, const std::string& user) {
  return gpu_hours(book, user, {book.since, book.through});
}

// It does not compress well.
inline std::string random_name(std::mt19937& random, std::size_t length) {
  std::string name(length, ' ');
  for (char& letter : name) letter = static_cast<char>('a' + (random() % 26));
  return name;
}

}  // namespace alicorn::usage
