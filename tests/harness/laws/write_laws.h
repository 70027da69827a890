#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include "harness/laws/heard.h"
#include "model/effects.h"
#include "model/view.h"

namespace alicorn::test {

// Follows one engine's writes and their answers. These are the laws that a faulty API server puts to the test.
class WriteLaws {
 public:
  // `heard` has noted the fact already.
  void note(const Fact& fact, const Heard& heard);
  void note(const Effect& effect);

  // While a bind may have landed, or may yet land, its pod must count on that node.
  void expect_room_kept(const ClusterView& view) const;

  std::size_t binds_in_flight() const { return binds_in_flight_.size(); }

 private:
  struct Attempt {
    std::string pod;  // Its UID.
    std::string node;
  };

  void note_answer(const WriteEnded& answer);

  std::map<WriteId, Attempt> binds_;  // Those that have neither failed for certain nor been settled by the watch.
  std::map<WriteId, std::string> marks_in_flight_;
  std::set<std::string> marked_;
  std::set<WriteId> binds_in_flight_;
};

}  // namespace alicorn::test
