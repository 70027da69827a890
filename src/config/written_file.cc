#include "config/written_file.h"

#include <algorithm>

namespace alicorn {

bool WrittenTemplate::is_blank() const {
  const auto blank = [](const WrittenMap& map) {
    return std::ranges::all_of(map.value, [](const auto& entry) { return entry.second.value.empty(); });
  };
  return max_applications.value == 0 && blank(properties) && blank(resources.guaranteed) && blank(resources.max);
}

}  // namespace alicorn
