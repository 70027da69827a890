#include "usage/history_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <map>
#include <utility>
#include <vector>

#include "usage/packing.h"

namespace alicorn::usage {
namespace {

boost::json::value row_json(const RecentRuns& row) {
  boost::json::array runs;
  runs.reserve(row.runs.size());
  for (const Duration run : row.runs) runs.emplace_back(run.count());
  return boost::json::array{
      name_json(row.namespace_name),          name_json(row.user), name_json(row.kind), std::move(runs), row.outstayed,
      row.last_end.time_since_epoch().count()};
}

boost::json::value row_json(const DecayedUse& row) {
  return boost::json::array{name_json(row.queue), name_json(row.user), amounts_json(row.resource_seconds)};
}

template <typename Row>
boost::json::array rows_json(const std::vector<Row>& rows) {
  boost::json::array list;
  list.reserve(rows.size());
  for (const Row& row : rows) list.push_back(row_json(row));
  return list;
}

// Cuts a list to three quarters of its text. Each tenant keeps its first rows, up to one limit for all.
template <typename Row>
void cut_short(std::vector<Row>& rows, std::string Row::* tenant) {
  std::map<std::string_view, std::size_t> taken;
  std::vector<std::pair<std::size_t, std::size_t>> order;  // The tenant's bytes up to the row, and the row's index.
  std::vector<std::size_t> bytes;
  order.reserve(rows.size());
  bytes.reserve(rows.size());
  std::size_t total = 0;
  for (const Row& row : rows) {
    bytes.push_back(boost::json::serialize(row_json(row)).size());
    total += bytes.back();
    std::size_t& of_tenant = taken[row.*tenant];
    order.emplace_back(std::exchange(of_tenant, of_tenant + bytes.back()), order.size());
  }
  std::ranges::sort(order);
  std::vector<bool> stays(rows.size());
  std::size_t kept_bytes = 0;
  for (const auto& [before, index] : order) {
    kept_bytes += bytes[index];
    stays[index] = kept_bytes <= total * 3 / 4;
  }
  std::vector<Row> kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (stays[i]) kept.push_back(std::move(rows[i]));
  }
  rows = std::move(kept);
}

std::optional<RecentRuns> read_runs(Json row) {
  constexpr std::size_t kCells = 6;
  const std::vector<Json> cells = row.item_vector();
  const auto last_end = cells.size() == kCells ? read_time(cells[5]) : std::nullopt;
  if (!last_end) return std::nullopt;
  RecentRuns recent = {cells[0].string(), cells[1].string(), cells[2].string(), {}, cells[4].is_true(), *last_end};
  for (const Json run : cells[3].items()) recent.runs.emplace_back(run.integer());
  return recent;
}

std::optional<DecayedUse> read_use(Json row) {
  const std::vector<Json> cells = row.item_vector();
  auto amounts = cells.size() == 3 ? read_amounts(cells[2]) : std::nullopt;
  if (!amounts) return std::nullopt;
  return DecayedUse{cells[0].string(), cells[1].string(), *std::move(amounts)};
}

template <typename Row>
bool read_list(Json list, std::optional<Row> (*read)(Json), std::vector<Row>& rows) {
  for (const Json item : list.items()) {
    auto row = read(item);
    if (!row) return false;
    rows.push_back(*std::move(row));
  }
  return list.is_array();
}

}  // namespace

std::string pack_history(History history) {
  while (true) {
    const std::string runs = boost::json::serialize(rows_json(history.runs));
    const std::string use = boost::json::serialize(rows_json(history.use));
    const std::string text =
        fmt::format(R"({{"asOf":{},"runs":{},"use":{}}})", history.as_of.time_since_epoch().count(), runs, use);
    if (text.size() <= kMostTextBytes) {
      std::string packed = gzipped(text);
      if (packed.size() <= kMostHistoryBytes) return packed;
    }
    if (runs.size() >= use.size()) {
      cut_short(history.runs, &RecentRuns::namespace_name);
    } else {
      std::ranges::stable_partition(history.use, [](const DecayedUse& row) { return row.user.empty(); });
      cut_short(history.use, &DecayedUse::queue);
    }
  }
}

std::optional<History> unpack_history(std::string_view packed) {
  const JsonDocument document = unpacked_json(packed);
  const auto as_of = read_time(document["asOf"]);
  if (!as_of) return std::nullopt;
  History history = {.as_of = *as_of};
  if (!read_list(document["runs"], read_runs, history.runs)) return std::nullopt;
  if (!read_list(document["use"], read_use, history.use)) return std::nullopt;
  return history;
}

}  // namespace alicorn::usage
