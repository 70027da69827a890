#include "daemon/usage/store.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>

#include "usage/day_format.h"
#include "usage/history_format.h"

namespace alicorn::usage {
namespace {

constexpr int kFormatVersion = 1;
constexpr const char* kVersionKey = "version";

// The chart's Role lists these names.
constexpr const char* kHeadName = "alicorn-usage";
constexpr const char* kHistoryName = "alicorn-usage-history";
constexpr int kWeeks = 64;  // More than are ever kept, so a ConfigMap has the days of one week.
constexpr int kSpareNames = 8;

constexpr const char* kHeadFile = "today.json.gz";
constexpr const char* kHistoryFile = "history.json.gz";

std::string week_name(std::int64_t week) { return fmt::format("alicorn-usage-week-{:02}", week % kWeeks); }
std::int64_t week_of(Date date) { return std::chrono::floor<std::chrono::weeks>(date.time_since_epoch()).count(); }
std::string file_of(Date date) { return date_text(date) + ".json.gz"; }

// Closed days are written before the head, so after a crash the last of them may be ahead of it. It is complete, and
// counts in place of the head's totals.
std::optional<Book> assemble(std::optional<Head> head, std::map<Date, Packed> closed) {
  if (!head && closed.empty()) return std::nullopt;
  Book book = head ? std::move(head->book) : Book{.since = closed.begin()->first};
  if (!closed.empty() && (!head || closed.rbegin()->first >= date_of(book.through))) {
    if (const Date date = date_of(book.through); head && !closed.contains(date)) {
      book.today.missing.push_back({book.through, day_after(date), Lacks::Everything});
      closed.emplace(date, fit_and_pack(date, book.today, {}));
    }
    book.through = day_after(closed.rbegin()->first);
    book.today = {};
  }
  book.closed = std::move(closed);
  return book;
}

}  // namespace

OrStoreError<std::optional<History>> Store::load_history() {
  std::optional<History> history;
  const auto loaded = load(kHistoryName, [&](const std::string& file, const Packed& bytes) {
    if (file == kHistoryFile) history = unpack_history(*bytes);
    return file == kHistoryFile && history;
  });
  if (!loaded) return std::unexpected(loaded.error());
  return history;
}

OrStoreError<Store::Loaded> Store::load_usage() {
  std::optional<Head> head;
  auto loaded = load(kHeadName, [&](const std::string& file, const Packed& bytes) {
    if (file == kHeadFile) head = unpack_head(*bytes);
    return file == kHeadFile && head;
  });
  std::map<Date, Packed> closed;
  for (int week = 0; loaded && week < kWeeks; ++week) {
    loaded = load(week_name(week), [&](const std::string& file, const Packed& bytes) {
      const std::optional<Date> date = parse_date(file.substr(0, file.find('.')));
      if (!date || file != file_of(*date) || week_of(*date) % kWeeks != week || !unpack_day(*date, *bytes))
        return false;
      closed.emplace(*date, bytes);
      return true;
    });
  }
  if (!loaded) return std::unexpected(loaded.error());
  std::optional<std::string> writer = head ? std::optional(head->writer) : std::nullopt;
  return Loaded{assemble(std::move(head), std::move(closed)), std::move(writer)};
}

// The oldest week goes first, so that whatever a crash leaves is a book without holes.
OrStoreError<void> Store::save_usage(const Book& book, const std::string& writer) {
  std::map<std::int64_t, SortedMap<Packed>> weeks;
  for (const auto& [date, bytes] : book.closed) weeks[week_of(date)].emplace(file_of(date), bytes);
  const std::int64_t last_week = week_of(date_of(book.through));
  for (std::int64_t week = last_week - kWeeks + 1; week <= last_week; ++week) {
    if (auto saved = save(week_name(week), std::move(weeks[week])); !saved) return saved;
  }
  return save(kHeadName, {{kHeadFile, std::make_shared<const std::string>(pack_head(book, writer))}});
}

OrStoreError<void> Store::save_history(std::string packed) {
  return save(kHistoryName, {{kHistoryFile, std::make_shared<const std::string>(std::move(packed))}});
}

OrStoreError<void> Store::load(const std::string& name,
                               const std::function<bool(const std::string&, const Packed&)>& read) {
  auto stored = client_.get(name);
  if (!stored) return std::unexpected(stored.error());
  const Content& content = stored->content;
  const std::string* written = find_value(content.texts, kVersionKey);
  if (int version = 0; written != nullptr && absl::SimpleAtoi(*written, &version) && version > kFormatVersion) {
    return std::unexpected(StoreError{
        StoreError::Kind::Newer,
        fmt::format("{} has format {}, and this version knows only {}, so the store is left alone. Upgrade Alicorn.",
                    client_.describe(name), version, kFormatVersion)});
  }
  bool is_sound = content.texts == StringMap{{kVersionKey, std::to_string(kFormatVersion)}} && !content.files.empty();
  for (const auto& [file, bytes] : content.files) is_sound = read(file, bytes) && is_sound;
  const bool is_damaged = !is_sound && !content.empty();
  Entry& entry = entries_[name];
  if (is_damaged && entry.stored.resource_version != stored->resource_version) {
    warn_(client_.describe(name) +
          " is damaged. What cannot be read is left out, and it is copied before its name is used again.");
  }
  entry = {*std::move(stored), is_damaged};
  return {};
}

OrStoreError<void> Store::save(const std::string& name, SortedMap<Packed> files) {
  Entry& entry = entries_.at(name);
  Content wanted = {.files = std::move(files)};
  if (!wanted.files.empty()) wanted.texts = {{kVersionKey, std::to_string(kFormatVersion)}};
  if (wanted == entry.stored.content) {
    entry.stored.content = std::move(wanted);  // The book's copy of the bytes is then the only one.
    return {};
  }
  if (entry.is_damaged) {
    const bool has_news = std::ranges::any_of(wanted.files, [&](const auto& file) {
      const Packed* stored = find_value(entry.stored.content.files, file.first);
      return stored == nullptr || **stored != *file.second;
    });
    if (!has_news) return {};
    if (auto copied = set_aside(name, entry.stored.content); !copied) return copied;
  }
  auto replaced = client_.replace(name, entry.stored, std::move(wanted));
  if (replaced) entry.is_damaged = false;
  return replaced;
}

OrStoreError<void> Store::set_aside(const std::string& name, const Content& damaged) {
  for (int number = 0; number < kSpareNames; ++number) {
    const std::string spare_name = fmt::format("alicorn-usage-damaged-{}", number);
    auto spare = client_.get(spare_name);
    if (!spare) return std::unexpected(spare.error());
    if (spare->content == damaged) return {};  // An earlier attempt got this far.
    if (!spare->content.empty()) continue;
    auto copied = client_.replace(spare_name, *spare, damaged);
    if (copied) warn_(fmt::format("{} was damaged, and is set aside as {}.", client_.describe(name), spare_name));
    return copied;
  }
  return std::unexpected(
      StoreError{StoreError::Kind::NoSpareName,
                 fmt::format("{} is damaged, and all of alicorn-usage-damaged-0 to -{} are taken. Delete one of those.",
                             client_.describe(name), kSpareNames - 1)});
}

}  // namespace alicorn::usage
