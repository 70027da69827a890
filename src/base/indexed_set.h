#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace alicorn {

// An unordered set of objects that each remember their place in it, in the member `kPlace`. Adding and removing take
// constant time and, unlike a hash set's, its order depends only on the calls made.
template <typename Member, std::uint32_t Member::* kPlace>
class IndexedSet {
 public:
  void add(Member& member) {
    member.*kPlace = static_cast<std::uint32_t>(members_.size());
    members_.push_back(&member);
  }
  void remove(Member& member) {
    Member* last = members_.back();
    last->*kPlace = member.*kPlace;
    members_[member.*kPlace] = last;
    members_.pop_back();
  }
  bool contains(const Member& member) const {
    return member.*kPlace < members_.size() && members_[member.*kPlace] == &member;
  }

  auto begin() const { return members_.begin(); }
  auto end() const { return members_.end(); }
  bool empty() const { return members_.empty(); }
  std::size_t size() const { return members_.size(); }
  // For a loop that adds or removes members.
  std::vector<Member*> copy() const { return members_; }

 private:
  std::vector<Member*> members_;
};

}  // namespace alicorn
