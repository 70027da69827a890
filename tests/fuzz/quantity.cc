#include "base/quantity.h"

#include <cstdlib>
#include <limits>

#include "base/check.h"
#include "base/time.h"
#include "config/quantity.h"
#include "config/spelling.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

bool feed_kubernetes_quantity(std::string_view input) {
  const auto whole = parse_quantity(input, Unit::Whole);
  const auto thousandths = parse_quantity(input, Unit::Thousandths);
  check(whole.has_value() == thousandths.has_value(), "the unit does not change the syntax");
  if (!whole) return false;
  if (const Amount magnitude = std::abs(*thousandths); magnitude < std::numeric_limits<Amount>::max()) {
    check(std::abs(*whole) == magnitude / 1000 + (magnitude % 1000 == 0 ? 0 : 1), "both units give the same amount");
  }
  check(parse_quantity(format_amount(kMemory, *whole), Unit::Whole) == whole, "printed bytes read back");
  check(parse_quantity(format_amount(kVcore, *thousandths), Unit::Thousandths) == thousandths,
        "printed cores read back");
  return true;
}

void feed_queue_quantity(std::string_view input, std::string_view resource, Unit unit) {
  const auto amount = parse_queue_quantity(resource, input);
  if (!amount) return;
  check(parse_queue_quantity(resource, format_amount(resource, *amount)) == *amount, "a printed quota reads back");
  check(parse_quantity(input, unit).value_or(*amount) == *amount, "a queue file and a pod mean the same amount");
}

bool feed_duration(std::string_view input) {
  const auto duration = parse_duration(input);
  if (duration) check(parse_duration(format_duration(*duration)) == duration, "a printed duration reads back");
  return duration.has_value();
}

}  // namespace

bool feed_quantity(std::string_view input) {
  check(is_message(in_quotes(input)), "a refusal can quote any bytes");
  feed_queue_quantity(input, kMemory, Unit::Whole);
  feed_queue_quantity(input, kVcore, Unit::Thousandths);
  const bool is_duration = feed_duration(input);
  return feed_kubernetes_quantity(input) || is_duration;
}

}  // namespace alicorn::fuzz
