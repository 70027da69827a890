#include "http/text.h"

#include <absl/strings/match.h>

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <ranges>

namespace alicorn::http {

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase({a.data(), a.size()}, {b.data(), b.size()});
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (const auto piece : std::views::split(text, separator)) pieces.emplace_back(piece.begin(), piece.end());
  return pieces;
}

std::optional<std::string> percent_decode(std::string_view text, Plus plus) {
  const auto checked = boost::urls::make_pct_string_view(text);
  if (!checked) return std::nullopt;
  boost::urls::encoding_opts options;
  options.space_as_plus = plus == Plus::IsSpace;
  return checked->decode(options);
}

bool has_path(std::string_view target, std::string_view path) {
  return percent_decode(target.substr(0, target.find('?')), Plus::IsItself) == path;
}

std::string percent_encode_segment(std::string_view segment) {
  return boost::urls::encode(segment, boost::urls::pchars);
}

}  // namespace alicorn::http
