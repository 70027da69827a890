#include "harness/remedies/remedy_text.h"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <stdexcept>

#include "base/quantity.h"
#include "harness/setters.h"

namespace alicorn::test {

ResourceMap read_amounts(const std::string& text) {
  ResourceMap amounts;
  for (const absl::string_view amount : absl::StrSplit(text, ", ")) {
    const auto [number, noun] = cut(std::string(amount), ' ');
    std::string resource = noun;
    if (noun.empty() || noun.starts_with("byte")) resource = kMemory;
    if (noun.starts_with("core")) resource = kVcore;
    if (noun.starts_with("pod")) resource = kPods;
    if (noun.starts_with("GPU")) resource = "nvidia.com/gpu";
    const std::optional<Amount> value = parse_quantity(number, resource == kVcore ? Unit::Thousandths : Unit::Whole);
    if (!value) throw std::invalid_argument("no amount: " + text);
    amounts[resource] = *value;
  }
  return amounts;
}

std::vector<Raise> read_raises(const std::string& remedy) {
  static const RE2 form(R"((?:the )?(\w+) of (?:(user|group) (\S+) in )?(\S+) to ([^(]*?)(?: \((.*)\))?)");
  const std::string list = part_of(remedy, R"(Raise (.*?)(?:, and give .*|, so that .*|\.)$)").value();
  std::vector<Raise> raises;
  for (const absl::string_view clause : absl::StrSplit(list, ", and ")) {
    Raise& raise = raises.emplace_back();
    std::string value;
    if (!RE2::FullMatch(std::string(clause), form, &raise.setting, &raise.kind, &raise.name, &raise.queue, &value,
                        &raise.where))
      throw std::invalid_argument("no limit to raise: " + remedy);
    if (raise.setting == "maxapplications") {
      raise.applications = std::stoul(value);
    } else {
      raise.amounts = read_amounts(value);
    }
  }
  return raises;
}

std::optional<std::string> part_of(const std::string& remedy, const char* pattern) {
  std::string part;
  return RE2::PartialMatch(remedy, std::string("^") + pattern, &part) ? std::optional(part) : std::nullopt;
}

}  // namespace alicorn::test
