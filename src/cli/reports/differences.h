#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/resource_map.h"
#include "json/document.h"

// Where two schedulers disagree about one cluster. Either may be YuniKorn.
namespace alicorn::cli {

// One scheduler's replies at about one moment.
struct Reading {
  JsonDocument root_queue;
  JsonDocument applications;
  JsonDocument users;
  JsonDocument groups;
};

enum class SubjectKind : std::uint8_t { Application, Queue, User, Group };

struct Subject {
  SubjectKind kind = SubjectKind::Application;
  std::string name;
  std::string queue;  // Set only for a user or group, whose usage is counted in each queue.

  auto operator<=>(const Subject&) const = default;
};

using FieldValue = std::variant<bool, std::string, ResourceMap>;

struct Difference {
  Subject subject;
  std::string_view field;
  FieldValue first;
  FieldValue second;
};

// The differences are sorted by subject. A subject that only one side has differs in the field "present" alone.
std::vector<Difference> differences_between(const Reading& first, const Reading& second);

struct Comparison {
  std::vector<Difference> persistent;
  std::size_t transient = 0;  // Differences in the later reading that the cluster's own changes could explain.
};

// No two schedulers are read at the same instant, so a busy queue differs at almost every reading. A difference is
// persistent if it is in both readings, and neither side has meanwhile reached a value that the other had.
Comparison confirm(const std::vector<Difference>& earlier, std::vector<Difference> later);

}  // namespace alicorn::cli
