#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/resource_map.h"
#include "json/json.h"
#include "model/resource_claim.h"

// The fields that DeviceClasses, ResourceSlices and ResourceClaims have in common.
namespace alicorn::codec {

// Returns a quantity in thousandths. One that is negative or malformed reads as zero.
Amount thousandths_in(Json quantity);
// Each is a quantity, or an object with one as its `value`.
SortedMap<Amount> thousandths_by_name(Json quantities);
// Whether an amount has been cut to fit in thousandths, which happens from about 8Pi.
bool is_too_large(const SortedMap<Amount>& thousandths);

// Reads the selectors and config of one class or claim. It remembers the first thing that is unknown or past a limit.
class DeviceFieldReader {
 public:
  std::vector<std::string> selectors_in(Json list);
  std::vector<ClaimConfig> config_in(Json list);

  // `what` is a plural noun.
  void count(std::size_t found, std::size_t most, std::string_view what);
  void refuse(std::string phrase);
  // Empty if all was understood.
  const std::string& unsupported() const { return unsupported_; }

 private:
  std::size_t selector_bytes_ = 0;
  std::string unsupported_;
};

}  // namespace alicorn::codec
