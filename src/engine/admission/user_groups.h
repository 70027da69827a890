#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <expected>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/queue_file.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Remembers each user's groups for a while, and asks the resolver for those that it does not know.
class UserGroups {
 public:
  using Answer = std::expected<std::vector<std::string>, std::string>;

  explicit UserGroups(Effects& out) : out_(out) {}

  // Has no answer until the lookup that this starts has ended.
  std::optional<Answer> of(const PodSpec& pod, GroupResolver resolver, Instant now);
  void looked_up(const std::string& user, Answer answer, Instant now) {
    remember({.user = user}, std::move(answer), now);
  }

  // Returns whether a failure was forgotten, so that those whom it turned away may try again.
  bool expire(Instant now);
  Instant next_expiry() const { return expiries_.empty() ? kNever : expiries_.begin()->first; }

 private:
  // The groups that a pod gives are its author's claim, so they serve only other pods of its namespace.
  struct Key {
    std::string namespace_name;  // Empty for the resolver's answer.
    std::string user;

    auto operator<=>(const Key&) const = default;
  };
  struct Entry {
    std::optional<Answer> answer;  // Unset while the lookup is under way.
    Instant expires;
  };

  void remember(const Key& key, Answer answer, Instant now);

  Effects& out_;
  absl::btree_map<Key, Entry> entries_;
  absl::btree_set<std::pair<Instant, Key>> expiries_;
};

}  // namespace alicorn::engine
