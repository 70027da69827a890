#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/resource_map.h"

// The parts from which the readers of scenario words are made.
namespace alicorn::test {

using Words = std::vector<std::string>;
// By the part of a word before its "=". Each gets the part after it.
using Setters = std::map<std::string, std::function<void(const std::string&)>>;

std::pair<std::string, std::string> cut(const std::string& text, char separator);
Words items_of(const std::string& list);
StringMap pairs_of(const std::string& list);
void set_amount(ResourceMap& resources, const std::string& name, const std::string& text);
ResourceMap resources_of(const std::string& list);
void add_resource_setters(Setters& setters, ResourceMap& resources);
// A word that has no setter throws.
void apply_words(const Setters& setters, const Words& words);

}  // namespace alicorn::test
