#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "config/checks.h"
#include "config/quantity.h"
#include "config/queue_file.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

// Unsigned, so that a sum can stop at a value that is above every amount.
using GuaranteeSums = std::map<std::string, std::uint64_t>;
constexpr std::uint64_t kBeyondAnyAmount = std::uint64_t{std::numeric_limits<Amount>::max()} + 1;

std::pair<std::string, std::string> describe_sum(std::string_view resource, std::uint64_t sum, Amount bound) {
  auto texts = describe_both(resource, static_cast<Amount>(std::min(sum, kBeyondAnyAmount - 1)), bound);
  if (sum == kBeyondAnyAmount) texts.first = "over " + texts.first;
  return texts;
}

// Two maps are compared only on the resources that both name.
class ResourceCheck {
 public:
  explicit ResourceCheck(Problems& problems) : problems_(problems) {}

  // Returns the amounts that the queue adds to the sum of guarantees in its parent.
  GuaranteeSums visit(const WrittenQueue& queue, std::string_view path) {
    check_template(queue, path);
    check_quantities(queue.resources.max, path, problems_);
    check_quantities(queue.resources.guaranteed, path, problems_);
    const ResourceMap max = amounts_of(queue.resources.max);
    const ResourceMap guaranteed = amounts_of(queue.resources.guaranteed);
    check_own_guarantee(queue, path, guaranteed, max);

    for (const auto& [resource, amount] : max)
      push_ceiling(resource, {amount, path, line_in(queue.resources.max, resource)});
    GuaranteeSums sums = visit_children(queue, path);
    // A sum that is too large is dropped once reported, or it would be reported again at each ancestor.
    std::erase_if(sums, [&](const auto& sum) { return !check_sum(queue, path, guaranteed, sum.first, sum.second); });
    for (const auto& [resource, amount] : max) ceilings_[resource].pop_back();

    return has_positive_amount(guaranteed) ? GuaranteeSums(guaranteed.begin(), guaranteed.end()) : sums;
  }

  GuaranteeSums visit_children(const WrittenQueue& queue, std::string_view path) {
    GuaranteeSums sums;
    for (const WrittenQueue& child : queue.queues) {
      for (const auto& [resource, amount] : visit(child, path_below(path, child))) {
        std::uint64_t& sum = sums[resource];
        sum += std::min(amount, kBeyondAnyAmount - sum);
      }
    }
    return sums;
  }

  void check_template(const WrittenQueue& queue, std::string_view path) {
    if (!queue.is_parent() || queue.child_template.is_blank()) return;
    const std::string owner = fmt::format("The childtemplate of {}", path);
    check_quantities(queue.child_template.resources.max, owner, problems_);
    check_quantities(queue.child_template.resources.guaranteed, owner, problems_);
  }

 private:
  struct Ceiling {
    Amount amount;
    std::string_view path;
    int line;
  };

  static int line_in(const WrittenMap& map, std::string_view resource) { return find_value(map.value, resource)->line; }

  void check_own_guarantee(const WrittenQueue& queue, std::string_view path, const ResourceMap& guaranteed,
                           const ResourceMap& max) {
    for (const auto& [resource, amount] : guaranteed) {
      const Amount* most = find_value(max, resource);
      if (most == nullptr || amount <= *most) continue;
      const auto [more, less] = describe_both(resource, amount, *most);
      problems_.add(line_in(queue.resources.guaranteed, resource),
                    fmt::format("{} is guaranteed {}, but its max is {}.", path, more, less),
                    "Lower the guarantee, or raise the max.");
    }
  }

  void push_ceiling(const std::string& resource, Ceiling own) {
    std::vector<Ceiling>& stack = ceilings_[resource];
    if (!stack.empty() && own.amount > stack.back().amount) {
      const Ceiling above = stack.back();
      const auto [more, less] = describe_both(resource, own.amount, above.amount);
      problems_.add(own.line,
                    fmt::format("{} has a max of {}, but {} above it has {}.", own.path, more, above.path, less),
                    fmt::format("Set {} to at most {} here, or raise it on line {}.", printable(resource),
                                spell_quantity(resource, above.amount), above.line));
      own = above;
    }
    stack.push_back(own);
  }

  bool check_sum(const WrittenQueue& queue, std::string_view path, const ResourceMap& guaranteed,
                 const std::string& resource, std::uint64_t sum) {
    const auto exceeds = [sum](Amount bound) { return std::cmp_greater(sum, bound); };
    const auto report = [&](std::string_view key, const Ceiling& bound) {
      const auto [more, less] = describe_sum(resource, sum, bound.amount);
      problems_.add(bound.line,
                    fmt::format("The queues in {} are guaranteed {} in all, but {} has a {} of {}.", path, more,
                                bound.path, key, less),
                    fmt::format("Lower their guarantees, or raise this {}.", key));
      return false;
    };
    if (const Amount* own = find_value(guaranteed, resource); own != nullptr && exceeds(*own)) {
      return report("guarantee", {*own, path, line_in(queue.resources.guaranteed, resource)});
    }
    const std::vector<Ceiling>& stack = ceilings_[resource];
    return stack.empty() || !exceeds(stack.back().amount) || report("max", stack.back());
  }

  Problems& problems_;
  // For each resource, the tightest max at each queue that names it, on the way down to the one being visited.
  absl::flat_hash_map<std::string, std::vector<Ceiling>> ceilings_;
};

}  // namespace

void check_resources(const WrittenQueue& root, Problems& problems) {
  if (const int line = root.resources.max.line; line != 0) {
    problems.add(line, "root cannot have a max: that is always the capacity of all nodes.",
                 "Remove it, or move it to a queue in root.");
  }
  if (const int line = root.resources.guaranteed.line; line != 0) {
    problems.add(line, "root cannot have a guarantee: it always has all nodes.",
                 "Remove it, or move it to a queue in root.");
  }
  ResourceCheck resources(problems);
  resources.check_template(root, kRootQueue);
  resources.visit_children(root, kRootQueue);
}

}  // namespace alicorn
