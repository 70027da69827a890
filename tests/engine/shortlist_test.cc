#include "engine/search/shortlist.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <list>
#include <memory>
#include <random>
#include <vector>

#include "engine/search/node_index.h"
#include "engine/state/state.h"

namespace alicorn::engine {
namespace {

// Several times more nodes than a shortlist holds, which pods fill, reserve and leave at random.
class ReservingCrowd : public testing::Test {
 protected:
  static constexpr int kNodeCount = 300;

  void SetUp() override {
    index_.set_policy({}, tables_.resources);
    for (int i = 0; i < kNodeCount; ++i) resize(nodes_.named(fmt::format("n{}", i)));
  }

  int below(std::size_t end) { return static_cast<int>(random_() % end); }
  Node& any_node() { return *nodes_.find(fmt::format("n{}", below(kNodeCount))); }

  void resize(Node& node) {
    nodes_.set_spec(node, std::make_shared<NodeSpec>(NodeSpec{
                              .name = node.name, .capacity = {{"memory", 8 + below(3)}, {"vcore", 3 + below(6)}}}));
  }

  Pod pod_of(Amount cores) {
    const auto spec = std::make_shared<PodSpec>(PodSpec{.requests = {{"memory", 2}, {"vcore", cores}}});
    return {.spec = spec,
            .size = tables_.sizes.intern(Resources(spec->requests, tables_.resources)),
            .constraints = tables_.rules.constraints_of(*spec)};
  }

  void run_a_pod() {
    Pod& pod = pods_.emplace_back(pod_of(1 + below(3)));
    pod.node = &any_node();
    nodes_.charge(pod);
  }

  void reserve(Node& node) {
    Pod& pod = pods_.emplace_back(pod_of(4));
    pod.nomination = std::make_unique<Nomination>(Nomination{.kind = NominationKind::Reservation, .node = &node});
    nodes_.add_nomination(pod);
  }

  void end_a_pod() {
    if (pods_.empty()) return;
    const auto pod = std::next(pods_.begin(), below(pods_.size()));
    pod->nomination ? nodes_.remove_nomination(*pod) : nodes_.discharge(*pod);
    pods_.erase(pod);
  }

  // A shape that is new remembers nothing.
  Node* best_without_memory(const Shape& shape) {
    Pod twin = pod_of(4);
    twin.spec = std::make_shared<PodSpec>(PodSpec{.node_filter = NodeFilterSpec{.tolerations = {{.key = "unused"}}}});
    EXPECT_EQ(twin.size, shape->size);
    return index_.find_to_reserve(index_.shape_of(twin));
  }

  std::mt19937 random_{1};
  InternTables tables_;
  NodeIndex index_{tables_.rules};
  Nodes nodes_{tables_.resources, index_};
  std::list<Pod> pods_;
};

TEST_F(ReservingCrowd, AShortlistChoosesWhatALookAtEveryNodeWould) {
  const Shape shape = index_.shape_of(pod_of(4));
  int misses = 0;
  for (int step = 0; step < 3000; ++step) {
    const bool filling = step / 500 % 2 == 0;
    if (below(2) == 0) run_a_pod();
    for (int i = filling ? below(5) / 4 : below(6); i > 0; --i) end_a_pod();
    if (below(20) == 0) resize(any_node());
    if (below(200) == 0) {
      index_.set_policy({.type = below(2) == 0 ? NodeSort::Fair : NodeSort::Binpacking}, tables_.resources);
    }
    Node* chosen = index_.find_to_reserve(shape);
    ASSERT_EQ(chosen, best_without_memory(shape)) << "at step " << step;
    if (chosen == nullptr) ++misses;
    if (chosen != nullptr) reserve(*chosen);
  }
  EXPECT_GT(misses, 0);
  EXPECT_LT(misses, 1500);
}

}  // namespace
}  // namespace alicorn::engine
