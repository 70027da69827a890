#include <absl/strings/str_split.h>
#include <simdjson.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <semaphore>
#include <string>
#include <utility>
#include <vector>

#include "base/check.h"
#include "fuzz/targets.h"
#include "kube/line_splitter.h"
#include "kube/list_splitter.h"
#include "kube/list_watch.h"
#include "kube/status.h"

namespace alicorn::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;
using Transcript = std::vector<std::string>;

// The bytes themselves say where, so the fuzzer steers the cuts too.
Pieces cut_up(std::string_view bytes) {
  Pieces pieces;
  for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) {
    pieces.push_back(bytes.substr(0, 1 + static_cast<unsigned char>(bytes.front()) % 16));
  }
  return pieces;
}

void check_lines(std::string_view bytes) {
  kube::LineSplitter splitter;
  std::vector<std::string> lines;
  for (const std::string_view piece : cut_up(bytes)) {
    splitter.append(piece);
    while (const auto line = splitter.next()) lines.emplace_back(*line);
  }
  std::vector<std::string> expected = absl::StrSplit(std::string(bytes), '\n');
  check(splitter.unread_bytes() == expected.back().size(), "an unfinished line is kept");
  expected.pop_back();
  for (std::string& line : expected) {
    if (line.ends_with('\r')) line.pop_back();
  }
  std::erase(expected, "");
  check(lines == expected, "the lines are the same however the bytes are cut");
}

void check_items(std::string_view bytes) {
  simdjson::dom::parser parser;
  simdjson::dom::array whole;
  const bool is_list = parser.parse(std::string(bytes))["items"].get(whole) == simdjson::SUCCESS;
  kube::ListSplitter splitter;
  for (const std::string_view piece : cut_up(bytes)) {
    splitter.append(piece, [&](const std::string& item) {
      check(!is_list || parser.parse(item).error() == simdjson::SUCCESS, "an item is whole");
    });
  }
}

// Answers each request with the next of the given bodies, and notes all that a ListWatch makes of them.
class Playback final : public kube::Transport {
 public:
  explicit Playback(std::vector<Pieces> bodies) : bodies_(std::move(bodies)) {}

  // Ends at the first error, or at the request after the last body.
  Transcript follow() {
    kube::Client client(loop_, {}, [](const std::string&) {});
    const kube::ListWatch watch(
        client, {.resource = {.plural = "pods"}},
        {.on_list_started = [this] { heard_.emplace_back("list"); },
         .on_synced = [this] { heard_.emplace_back("synced"); },
         .on_seen = [this](const auto& object) { heard_.push_back("seen " + simdjson::minify(object)); },
         .on_deleted = [this](const auto& object) { heard_.push_back("deleted " + simdjson::minify(object)); },
         .on_error = [this](const kube::WatchError& error) { note_error(error); }});
    loop_.run();
    return heard_;
  }

  void send(kube::RequestId, kube::Request request, const kube::Credentials&,
            kube::ResponseHandlers handlers) override {
    for (const auto& [key, value] : request.query) heard_.insert(heard_.end(), {key, value});
    open_ = std::move(handlers);
    has_sent_ = true;
  }
  void abandon(kube::RequestId) override { open_.reset(); }
  void flush() override {}
  void wake() override { woken_.release(); }
  kube::Moment now() const override { return now_; }

  void run_until(kube::Moment deadline) override {
    if (open_ && answered_ == bodies_.size()) {
      loop_.stop();
    } else if (open_) {
      answer(bodies_[answered_++]);
    } else if (!has_sent_ && deadline > now_) {
      woken_.acquire();  // The client fetches its empty credentials on another thread.
    } else {
      now_ = deadline;
    }
  }

 private:
  void answer(const Pieces& body) {
    const kube::ResponseHandlers handlers = *open_;
    kube::Response response = {.status = kube::status::kOk};
    for (const std::string_view piece : body) {
      if (handlers.on_data) {
        handlers.on_data(piece);
      } else {
        response.body += piece;
      }
      if (!open_) return;
    }
    open_.reset();
    handlers.on_end(std::move(response));
  }

  void note_error(const kube::WatchError& error) {
    heard_.push_back(kube::describe(error.response));
    check(!heard_.back().empty() && error.pause > Duration(), "an error has a message and a pause");
    loop_.stop();
  }

  std::vector<Pieces> bodies_;
  bool has_sent_ = false;
  std::size_t answered_ = 0;
  std::optional<kube::ResponseHandlers> open_;
  kube::Moment now_;
  std::counting_semaphore<> woken_{0};
  kube::EventLoop loop_{*this, 1};
  Transcript heard_;
};

}  // namespace

// The first line is a page of a list. The rest is the watch, or the next page.
bool feed_watch(std::string_view input) {
  check_lines(input);
  const std::string_view page = input.substr(0, input.find('\n'));
  check_items(page);
  const std::string_view rest = input.substr(page.size());
  const Transcript heard = Playback({{page}, {rest}}).follow();
  check(heard == Playback({{page}, cut_up(rest)}).follow(), "the events are the same however the bytes are cut");
  return std::ranges::find(heard, "synced") != heard.end();
}

}  // namespace alicorn::fuzz
