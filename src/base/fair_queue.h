#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/limits.h"

namespace alicorn {

// How much of the window a namespace may fill before the first of its requests has ended.
enum class FirstBurst : std::uint8_t { WholeWindow, HalfWindow };

// Requests that wait for a place in a window which namespaces share. The namespace with the fewest in flight goes next,
// and within one the lowest Order does.
//
// A lone namespace may fill the window. A request in flight cannot be called back, and may hang, so any other namespace
// may then go beyond the window, up to its equal share of it.
template <typename Order, typename Item>
class FairQueue {
 public:
  using Items = absl::btree_map<Order, Item>;

  FairQueue() = default;
  explicit FairQueue(FirstBurst first_burst) : first_burst_(first_burst) {}
  FairQueue(FairQueue&&) noexcept = default;
  FairQueue& operator=(FairQueue&&) noexcept = default;

  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  std::size_t namespace_count() const { return lines_.size(); }

  const Items& waiting_in(std::string_view name) const { return line_of(name).waiting; }
  std::string_view longest_line() const {
    return std::ranges::max_element(lines_, {}, [](const auto& entry) { return entry.second.waiting.size(); })->first;
  }

  void push(std::string_view name, Order order, Item item) {
    edit(name, [&](Line& line) { line.waiting.insert_or_assign(std::move(order), std::move(item)); });
  }
  void erase(std::string_view name, const Order& order) {
    edit(name, [&](Line& line) { line.waiting.erase(order); });
  }

  bool has_place(std::string_view name, std::size_t window) const { return has_place(line_of(name), window); }
  bool can_pop(std::size_t window) const { return !next_.empty() && has_place(std::get<2>(*next_.begin()), window); }

  // What it returns is not in flight until started() says so.
  Item pop() {
    Item item;
    edit(std::get<2>(*next_.begin()),
         [&](Line& line) { item = std::move(line.waiting.extract(line.waiting.begin()).mapped()); });
    return item;
  }

  void started(std::string_view name) {
    edit(name, [](Line& line) { ++line.in_flight; });
    ++in_flight_;
  }
  void ended(std::string_view name) {
    edit(name, [](Line& line) {
      --line.in_flight;
      line.any_ended = true;
    });
    --in_flight_;
  }

 private:
  struct Line {
    std::size_t in_flight = 0;
    bool any_ended = false;
    Items waiting;
  };

  const Line& line_of(std::string_view name) const {
    static const Line none;
    const auto found = lines_.find(name);
    return found == lines_.end() ? none : found->second;
  }

  bool has_place(const Line& line, std::size_t window) const {
    const auto is_below_share = [&](std::size_t shares) {
      return line.in_flight < std::max<std::size_t>(window / shares, 1);
    };
    if (first_burst_ == FirstBurst::HalfWindow && !line.any_ended && !is_below_share(2)) return false;
    if (in_flight_ < window) return true;
    return in_flight_ < limits::kWindowsInAll * window && is_below_share(lines_.size());
  }

  void edit(std::string_view name, const auto& change) {
    auto at = lines_.find(name);
    if (at == lines_.end()) at = lines_.emplace(name, Line()).first;
    auto& [key, line] = *at;
    if (!line.waiting.empty()) next_.erase({line.in_flight, line.waiting.begin()->first, key});
    size_ -= line.waiting.size();
    change(line);
    size_ += line.waiting.size();
    if (!line.waiting.empty()) next_.emplace(line.in_flight, line.waiting.begin()->first, key);
    if (line.waiting.empty() && line.in_flight == 0) lines_.erase(at);
  }

  std::map<std::string, Line, std::less<>> lines_;                          // Those with anything waiting or in flight.
  absl::btree_set<std::tuple<std::size_t, Order, std::string_view>> next_;  // The names refer to the keys of `lines_`.
  FirstBurst first_burst_ = FirstBurst::WholeWindow;
  std::size_t size_ = 0;
  std::size_t in_flight_ = 0;
};

}  // namespace alicorn
