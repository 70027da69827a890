#include "daemon/directory/os_groups.h"

#include <grp.h>
#include <pwd.h>

#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

namespace alicorn::directory {
namespace {

// Calls getpwnam_r or the like, with a larger buffer for as long as it asks for one.
template <typename Entry, typename Key>
int read_entry(int (*get)(Key, Entry*, char*, std::size_t, Entry**), Key key, Entry& entry, std::vector<char>& buffer) {
  constexpr std::size_t kLargestBuffer = std::size_t{64} << 20;
  Entry* found = nullptr;
  int error = ERANGE;
  for (std::size_t size = 4096; error == ERANGE && size <= kLargestBuffer; size *= 2) {
    buffer.resize(size);
    error = get(key, &entry, buffer.data(), buffer.size(), &found);
  }
  return error == 0 && found == nullptr ? ENOENT : error;
}

std::string name_of_group(gid_t id) {
  group entry{};
  std::vector<char> buffer;
  return read_entry(getgrgid_r, id, entry, buffer) == 0 ? entry.gr_name : std::to_string(id);
}

}  // namespace

Groups os_groups(const std::string& user) {
  passwd account{};
  std::vector<char> buffer;
  // A name with a NUL would be cut there, and be taken for another user's.
  const int error = user.contains('\0') ? ENOENT : read_entry(getpwnam_r, user.c_str(), account, buffer);
  if (error == ENOENT) return std::unexpected("the scheduler's account database has no such user");
  if (error != 0) return std::unexpected("the account database failed: " + std::generic_category().message(error));

  std::vector<gid_t> ids(1);
  int count = 1;
  while (getgrouplist(user.c_str(), account.pw_gid, ids.data(), &count) < 0) {
    if (std::cmp_less_equal(count, ids.size())) return std::unexpected("the account database cannot list groups");
    ids.resize(count);
  }
  ids.resize(count);

  std::vector<std::string> names = {name_of_group(account.pw_gid)};
  for (const gid_t id : ids) {
    if (id != account.pw_gid) names.push_back(name_of_group(id));
  }
  return names;
}

}  // namespace alicorn::directory
