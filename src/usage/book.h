#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/sorted_map.h"
#include "base/time.h"
#include "model/usage_change.h"

// Daily totals of usage. Days are UTC.
namespace alicorn::usage {

using Date = std::chrono::sys_days;
using NameSet = std::set<std::string, std::less<>>;

inline Date date_of(Instant time) { return std::chrono::floor<std::chrono::days>(time); }
inline Date day_after(Date date) { return date + std::chrono::days(1); }
// The first day that is still kept at that time: the start of the month 13 months ago.
Date first_kept_date(Instant now);

// Resource-seconds, in the resources' own units.
struct Use {
  SortedMap<double> pods;
  SortedMap<double> placeholders;
  Instant latest_created;  // Of the newest application that counts. It tells namespaces of the same name apart.

  Use& operator+=(const Use& other);
  bool operator==(const Use&) const = default;
};

// An empty name, of an owner or a resource, stands for several that were merged to save space.
using Rows = std::map<UsageOwner, Use>;

// About what rows take as text.
std::size_t bytes_of(const UsageOwner& owner);
std::size_t bytes_of(const UsageOwner& owner, const Use& use);
std::size_t bytes_of(const Rows& rows);

enum class Lacks : std::uint8_t {
  EndedPods,  // No scheduler was watching. The pods that still ran afterwards are counted.
  Everything,
};

struct MissingSpan {
  Instant from;
  Instant to;
  Lacks lacks = Lacks::EndedPods;

  bool operator==(const MissingSpan&) const = default;
};

// Sorts the spans, and joins those of one kind that touch.
void join_spans(std::vector<MissingSpan>& spans);

struct Day {
  Rows rows;
  std::vector<MissingSpan> missing;

  bool operator==(const Day&) const = default;
};

// A day in its stored format, which is also the smallest way to keep it in memory.
using Packed = std::shared_ptr<const std::string>;

// All usage before `through`.
struct Book {
  Instant since;  // The earliest time that counts.
  Instant through;
  std::map<Date, Packed> closed;  // The days before today. Nothing is known of a day that is absent.
  Day today;                      // The day of `through`.
};

}  // namespace alicorn::usage
