#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "harness/laws/heard.h"
#include "harness/laws/invariants.h"
#include "harness/laws/oracle_laws.h"
#include "harness/laws/tenant_laws.h"
#include "harness/laws/write_laws.h"
#include "harness/test_cluster.h"

namespace alicorn::test {

enum class Scrutiny : std::uint8_t {
  None,    // For runs that are timed.
  Totals,  // The engine's own audit.
  Laws,    // Every law too, and the naive scheduler.
};

// Runs one engine from its start, and throws a Violation at the first step that breaks a law.
class Referee {
 public:
  struct Step {
    Effects effects;
    std::vector<Record> records;
  };

  explicit Referee(Scrutiny scrutiny) : scrutiny_(scrutiny) {}

  Step step(std::span<const Fact> facts);
  // For a standby, which is told of the cluster all that the leader is. Its own lookups are answered at once.
  void overhear(std::vector<Fact> facts);
  // The cluster has no fault and no news left, and the engine has fallen silent.
  void expect_rest(const TestCluster& cluster);

  const Engine& engine() const { return engine_; }
  const std::set<std::string>& open_lookups() const { return open_lookups_; }

 private:
  Step step_under_laws(std::span<const Fact> facts);
  void note(const Fact& fact);
  void note(const Effect& effect);
  void expect_as_heard(const ClusterView& view) const;
  void expect_as_naive(const ClusterView& before, const ClusterView& after, const Effects& effects) const;

  Scrutiny scrutiny_;
  Engine engine_;
  Heard heard_;
  WriteLaws writes_;
  TenantLaws tenants_;
  OracleLaws oracle_;
  LifeCycles life_cycles_;
  std::set<std::string> open_lookups_;
  std::set<std::string> told_why_;  // UIDs.
  std::size_t steps_ = 0;
};

}  // namespace alicorn::test
