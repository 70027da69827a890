#include "config/acl_syntax.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "config/queue_file.h"

namespace alicorn {
namespace {

constexpr std::string_view kAclSeparators = ", ";

// Quotes count only around a whole name. Any other quote is part of a name, so that no ACL is refused for a stray one.
std::optional<std::size_t> closing_quote(std::string_view text) {
  if (!text.starts_with('"')) return std::nullopt;
  for (std::size_t quote = text.find('"', 1); quote != std::string_view::npos; quote = text.find('"', quote + 2)) {
    if (quote + 1 == text.size() || kAclSeparators.contains(text[quote + 1])) return quote;
    if (text[quote + 1] != '"') break;
  }
  return std::nullopt;
}

AclName take_acl_name(std::string_view& text) {
  const std::optional<std::size_t> quote = closing_quote(text);
  const std::string written(text.substr(0, quote ? *quote + 1 : text.find_first_of(kAclSeparators)));
  text.remove_prefix(written.size());
  if (!quote) return {.text = written};
  return {.text = absl::StrReplaceAll(written.substr(1, *quote - 1), {{R"("")", R"(")"}}), .quoted = true};
}

}  // namespace

std::vector<AclList> split_acl(std::string_view text) {
  std::vector<AclList> lists(1);
  while (!text.empty() && lists.size() <= 2) {
    if (AclName name = take_acl_name(text); !name.text.empty()) lists.back().push_back(std::move(name));
    if (text.starts_with(' ')) lists.emplace_back();
    if (!text.empty()) text.remove_prefix(1);
  }
  lists.resize(std::max<std::size_t>(lists.size(), 2));
  return lists;
}

std::string spell_acl_name(std::string_view name) {
  std::string text(name);
  if (name != kEveryone && name.find_first_of(", \"") == std::string_view::npos) return text;
  return '"' + absl::StrReplaceAll(text, {{R"(")", R"("")"}}) + '"';
}

std::string spell_acl_list(const std::vector<std::string>& names) {
  return absl::StrJoin(names, ",", [](std::string* out, const std::string& name) { *out += spell_acl_name(name); });
}

}  // namespace alicorn
