#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/record.h"

// A record as people read it.
namespace alicorn {

// A detail repeats what another record says.
enum class RecordLevel : std::uint8_t { Detail, Normal, Warning, Error };

RecordLevel level_of(const Record& record);
// "pod", "application", "node", "queue", "user" or "group".
std::string_view kind_of_object(const Record& record);
// What happened to the object, without the record's message: "pod ml/train-0 placed".
std::string words_of(const Record& record);

}  // namespace alicorn
