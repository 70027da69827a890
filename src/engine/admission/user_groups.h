#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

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
  std::optional<Answer> of(const User& user, GroupResolver resolver, Instant now);
  void remember(const std::string& user, Answer answer, Instant now);

  // Returns whether a failure was forgotten, so that those whom it turned away may try again.
  bool expire(Instant now);
  Instant next_expiry() const { return expiries_.empty() ? kNever : expiries_.begin()->first; }

 private:
  struct Entry {
    std::optional<Answer> answer;  // Unset while the lookup is under way.
    Instant expires;
  };

  Effects& out_;
  absl::flat_hash_map<std::string, Entry> entries_;
  absl::btree_set<std::pair<Instant, std::string>> expiries_;
};

}  // namespace alicorn::engine
