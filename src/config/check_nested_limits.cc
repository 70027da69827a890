#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "config/checks.h"
#include "config/quantity.h"
#include "config/queue_file.h"
#include "config/spelling.h"
#include "config/subject_type.h"

namespace alicorn {
namespace {

// A limit may not exceed what the queues above allow the same name or, if none of them has the name, "*".
class NestedLimitCheck {
 public:
  NestedLimitCheck(const SubjectType& subject_type, Problems& problems)
      : subject_type_(subject_type), problems_(problems) {}

  void visit(const WrittenQueue& queue, std::string_view path) {
    std::vector<Allowance> own;
    own.reserve(queue.limits.size());
    for (const WrittenLimit& limit : queue.limits) own.push_back({&limit, amounts_of(limit.max_resources), path});

    for_each_name(own, [&](std::string_view name, const Allowance& allowance) { compare(name, allowance); });
    // A repeated name is reported by another check. Here only its first limit counts.
    for_each_name(own, [&](std::string_view name, const Allowance& allowance) {
      if (!is_set_on(path, above_[name])) above_[name].push_back(&allowance);
    });
    for (const WrittenQueue& child : queue.queues) visit(child, path_below(path, child));
    for_each_name(own, [&](std::string_view name, const Allowance&) {
      if (is_set_on(path, above_[name])) above_[name].pop_back();
    });
  }

 private:
  struct Allowance {
    const WrittenLimit* written;
    ResourceMap max;
    std::string_view path;
  };
  using Allowances = std::vector<const Allowance*>;  // Ordered from the root down.

  static bool is_set_on(std::string_view path, const Allowances& stack) {
    return !stack.empty() && stack.back()->path == path;
  }

  void for_each_name(const std::vector<Allowance>& allowances, const auto& action) const {
    for (const Allowance& allowance : allowances) {
      for (const WrittenText& name : allowance.written->*subject_type_.in_limit) action(name.value, allowance);
    }
  }

  void compare(std::string_view name, const Allowance& own) {
    const std::string_view holder = above_[name].empty() ? kEveryone : name;
    const Allowances& above = above_[holder];
    if (above.empty()) return;

    const auto report = [&](int line, std::string_view given, const Allowance& bound, std::string_view allowed,
                            std::string_view to_type) {
      problems_.add(line,
                    fmt::format("{} allows the {} {} {}, but {} above it allows {} only {}.", own.path,
                                subject_type_.noun, in_quotes(name), given, bound.path, in_quotes(holder), allowed),
                    fmt::format("Set at most {} here, or change the limit on line {}.", to_type, bound.written->line));
    };
    for (const auto& [resource, amount] : own.max) {
      const Allowance* bound = tightest(above, resource);
      if (bound == nullptr || amount <= *find_value(bound->max, resource)) continue;
      const Amount most = *find_value(bound->max, resource);
      const auto [more, less] = describe_both(resource, amount, most);
      report(find_value(own.written->max_resources.value, resource)->line, more, *bound, less,
             fmt::format("{}: {}", printable(resource), spell_quantity(resource, most)));
    }

    const Allowance& nearest = *above.back();
    const auto allowed = nearest.written->max_applications.value;
    const auto& [count, line] = own.written->max_applications;
    const bool unbounded = count == 0 && !own.written->incomplete;
    if (allowed == 0 || (count <= allowed && !unbounded)) return;
    report(line == 0 ? own.written->line : line,
           fmt::format("{} applications", unbounded ? "any number of" : std::to_string(count)), nearest,
           std::to_string(allowed), fmt::format("maxapplications: {}", allowed));
  }

  static const Allowance* tightest(const Allowances& allowances, std::string_view resource) {
    const Allowance* found = nullptr;
    for (const Allowance* allowance : allowances) {
      const Amount* amount = find_value(allowance->max, resource);
      if (amount != nullptr && (found == nullptr || *amount < *find_value(found->max, resource))) found = allowance;
    }
    return found;
  }

  const SubjectType& subject_type_;
  Problems& problems_;
  absl::flat_hash_map<std::string_view, Allowances> above_;
};

}  // namespace

void check_nested_limits(const WrittenQueue& root, Problems& problems) {
  NestedLimitCheck(kUsers, problems).visit(root, kRootQueue);
  NestedLimitCheck(kGroups, problems).visit(root, kRootQueue);
}

}  // namespace alicorn
