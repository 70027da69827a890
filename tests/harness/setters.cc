#include "harness/setters.h"

#include <absl/strings/str_split.h>

#include <stdexcept>

#include "base/quantity.h"

namespace alicorn::test {

std::pair<std::string, std::string> cut(const std::string& text, char separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

Words items_of(const std::string& list) { return absl::StrSplit(list, ',', absl::SkipEmpty()); }

StringMap pairs_of(const std::string& list) {
  StringMap pairs;
  for (const std::string& item : items_of(list)) pairs[cut(item, ':').first] = cut(item, ':').second;
  return pairs;
}

void set_amount(ResourceMap& resources, const std::string& name, const std::string& text) {
  resources[name == "cpu" ? kVcore : name] =
      parse_quantity(text, name == "cpu" ? Unit::Thousandths : Unit::Whole).value();
}

ResourceMap resources_of(const std::string& list) {
  ResourceMap resources;
  for (const auto& [name, text] : pairs_of(list)) set_amount(resources, name, text);
  return resources;
}

void add_resource_setters(Setters& setters, ResourceMap& resources) {
  for (const std::string name : {"cpu", "memory", "gpu", "pods"}) {
    setters[name] = [&resources, name](const std::string& text) { set_amount(resources, name, text); };
  }
  // "r:3" stands for one each of r1, r2 and r3.
  setters["resources"] = [&resources](const std::string& text) {
    const auto [prefix, count] = cut(text, ':');
    for (int n = 1; n <= std::stoi(count); ++n) resources[prefix + std::to_string(n)] = 1;
  };
}

void apply_words(const Setters& setters, const Words& words) {
  for (const std::string& word : words) {
    const auto [key, value] = cut(word, '=');
    if (!setters.contains(key)) throw std::invalid_argument("unknown word: " + word);
    setters.at(key)(value);
  }
}

}  // namespace alicorn::test
