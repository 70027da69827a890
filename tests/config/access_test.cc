#include "config/access.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/queue_files.h"

namespace alicorn {
namespace {

using AccessCases = std::vector<std::pair<std::string_view, std::string_view>>;

std::string names_that(const auto& pass) {
  const std::vector<User> people = {
      {"ann", {"dev"}}, {"raj", {"dev", "ops"}}, {"system:serviceaccount:ci:bot", {"system:masters", "laptop"}}};
  std::string names;
  for (const User& user : people) {
    if (pass(user)) names += (names.empty() ? "" : " ") + user.name.substr(user.name.size() - 3);
  }
  return names;
}

TEST(Access, Acls) {
  const AccessCases cases = {
      {"", ""},
      {" ", ""},
      {"*", "ann raj bot"},
      {"*\n", "ann raj bot"},
      {" *", "ann raj bot"},
      {"* ops", "ann raj bot"},
      {"ann *", "ann raj bot"},
      {"raj,,ann", "ann raj"},
      {"ann,*", "ann"},
      {"Ann,ops", ""},
      {" ops", "raj"},
      {"ann zoo,ops", "ann raj"},
      {"system:serviceaccount:ci:bot", "bot"},
      {" system:masters", "bot"},
  };
  for (const auto& [text, admitted] : cases) {
    const Acl acl = parse_acl(text);
    EXPECT_EQ(names_that([&](const User& user) { return acl.admits(user); }), admitted) << text;
  }
}

TEST(Access, Filters) {
  const AccessCases cases = {
      {"", "ann raj bot"},
      {"type: deny", ""},
      {"users: [raj, ann]", "ann raj"},
      {"type: Deny, users: [ann]", "raj bot"},
      {"users: [ann], groups: [ops]", "ann raj"},
      {"groups: ['ops*']", "raj bot"},
      {"groups: ['^ops*$']", "raj"},
      {"users: [a.n]", ""},
      {"users: ['a.*', raj]", "raj"},
      {"users: ['1', '2']", ""},
  };
  for (const auto& [keys, passed] : cases) {
    const auto text = with_partition(fmt::format("queues: [], placementrules: [{{name: user, filter: {{{}}}}}]", keys));
    const UserFilter filter = partition_of(text).rules.at(0).filter;
    EXPECT_EQ(names_that([&](const User& user) { return filter.passes(user); }), passed) << keys;
  }
}

}  // namespace
}  // namespace alicorn
