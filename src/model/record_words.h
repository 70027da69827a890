#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/record.h"

// A record as people read it.
namespace alicorn {

// A detail repeats what another record says.
enum class RecordLevel : std::uint8_t { Detail, Normal, Warning, Error };

// Indexed by RecordLevel.
constexpr auto kLevelNames = std::to_array<std::string_view>({"detail", "normal", "warning", "error"});
constexpr auto kObjectKinds = std::to_array<std::string_view>({"pod", "application", "node", "queue", "user", "group"});

RecordLevel level_of(const Record& record);
// One of kObjectKinds.
std::string_view kind_of_object(const Record& record);
// The object's name. That of a pod is "namespace/name".
std::string_view name_of_object(const Record& record);
// Returns an empty name for a record that is about neither a pod nor an application.
std::string_view namespace_of(const Record& record);
// What happened to the object, in full, with pods by their names.
std::string text_of(const Record& record);
// What happened to the object, without the record's message: "pod ml/train-0 placed".
std::string words_of(const Record& record);

}  // namespace alicorn
