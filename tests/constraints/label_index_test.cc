#include "constraints/peers/label_index.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "constraints/label_selector.h"

namespace alicorn::constraints {
namespace {

// Pods by their labels, or selectors.
template <typename Key>
class Indexed {
 public:
  void add(const Key& key) { index_.add(items_.emplace_back(interner_.intern(key)), key); }
  void drop_oldest() { items_.erase(items_.begin()); }

  std::map<const Key*, int> visits_for(const auto& labels) const {
    std::map<const Key*, int> visits;
    index_.for_each_candidate(labels, [&](const Key& key, State&) { ++visits[&key]; });
    return visits;
  }

  void expect_each_match_once(const auto& labels, const auto& is_match) const {
    std::map<const Key*, int> visits = visits_for(labels);
    for (const auto& item : items_) {
      if (is_match(*item)) {
        EXPECT_EQ(visits[&*item], 1);
      }
    }
    for (const auto& item : items_) visits.erase(&*item);
    EXPECT_TRUE(visits.empty()) << "a dropped item was visited";
  }

 private:
  struct State {
    LabelIndex<Key, State>::Registration registration;
  };
  LabelIndex<Key, State> index_;
  Interner<Key, State> interner_;
  std::vector<Interned<Key, State>> items_;
};

// Words that run together alike: "a" and "ab" against "aa" and "b".
std::string any_word(std::mt19937& random) { return std::vector<std::string>{"", "a", "aa", "ab", "b"}[random() % 5]; }

StringMap any_labels(std::mt19937& random) {
  StringMap labels;
  for (std::size_t left = random() % 4; left > 0; --left) labels[any_word(random)] = any_word(random);
  return labels;
}

LabelSelector any_selector(std::mt19937& random) {
  LabelSelector selector(random() % 3);
  for (Requirement& requirement : selector) {
    requirement.key = any_word(random);
    requirement.op = random() % 2 == 0 ? Operator::In : static_cast<Operator>(random() % 4);
    for (std::size_t left = random() % 4; left > 0; --left) requirement.values.push_back(any_word(random));
  }
  return selector;
}

TEST(LabelIndex, FindsEachMatchOnceWhileItemsComeAndGo) {
  for (const unsigned seed : {1U, 2U, 3U}) {
    std::mt19937 random(seed);
    Indexed<StringMap> pods;
    Indexed<LabelSelector> selectors;
    for (int step = 0; step < 500; ++step) {
      const StringMap labels = any_labels(random);
      const LabelSelector selector = any_selector(random);
      pods.add(labels);
      selectors.add(selector);
      pods.expect_each_match_once(selector, [&](const StringMap& pod) { return matches(selector, pod); });
      selectors.expect_each_match_once(labels, [&](const LabelSelector& other) { return matches(other, labels); });
      if (step < 50) continue;
      pods.drop_oldest();
      selectors.drop_oldest();
    }
  }
}

TEST(LabelIndex, KeepsJobsApartThatShareARole) {
  const auto labels_of = [](int job) { return StringMap{{"a-role", "executor"}, {"job", std::to_string(job)}}; };
  const auto selector_of = [](int job) {
    return LabelSelector{{.key = "a-role", .values = {"executor"}}, {.key = "job", .values = {std::to_string(job)}}};
  };
  Indexed<StringMap> pods;
  Indexed<LabelSelector> selectors;
  for (int job = 0; job < 100; ++job) {
    pods.add(labels_of(job));
    selectors.add(selector_of(job));
  }

  EXPECT_EQ(pods.visits_for(selector_of(7)).size(), 1U);
  // Its own, and the first of all, which found both shelves empty.
  EXPECT_EQ(selectors.visits_for(labels_of(7)).size(), 2U);
}

}  // namespace
}  // namespace alicorn::constraints
