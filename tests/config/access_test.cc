#include "config/access.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/acl_syntax.h"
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
      {"*,", ""},
      {"ann ,*", "ann"},
      {R"("*")", ""},
      {R"("ann,raj)", "raj"},
      {R"("ann" "ops")", "ann raj"},
      {R"("a b" *)", "ann raj bot"},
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

UserFilter filter_of(std::string_view keys) {
  const auto text = with_partition(fmt::format("queues: [], placementrules: [{{name: user, filter: {{{}}}}}]", keys));
  return partition_of(text).rules.at(0).filter;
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
    const UserFilter filter = filter_of(keys);
    EXPECT_EQ(names_that([&](const User& user) { return filter.passes(user); }), passed) << keys;
  }
}

const std::vector<std::string> kAuthenticatedNames = {
    "123456-compute@developer.example.test",
    "auth0|42",
    "ann+ci@example.test",
    "+15550100",
    "c++",
    "https://issuer.example.test/v2?tenant=1#ann",
    "0f8fad5b-d9cb-469f-a165-70867728950e",
    R"(CN=Lee\, Ann,OU=Data Science,O=lab)",
    R"(Ann "Al" Lee (ops))",
    "zoë@例え.test",
    R"(CORP\ann)",
    R"(CORP\host$)",
    "host$",
};

TEST(Access, AnyNameCanBeListedInAnAcl) {
  for (const std::string& name : kAuthenticatedNames) {
    const QueueConfig queue = queue_a(fmt::format("submitacl: 'raj,{0} {0},ops'", spell_acl_name(name)));
    EXPECT_THAT(queue.submit_acl.users, testing::UnorderedElementsAre("raj", name));
    EXPECT_THAT(queue.submit_acl.groups, testing::UnorderedElementsAre("ops", name));
  }
  EXPECT_THAT(parse_acl(R"(CORP\ann,auth0|42,"a ""b"", c")").users,
              testing::ElementsAre(R"(CORP\ann)", R"(a "b", c)", "auth0|42"));
}

TEST(Access, AnyNameCanBeLimited) {
  for (const std::string& name : kAuthenticatedNames) {
    const QueueConfig queue =
        queue_a(fmt::format("limits: [{{users: ['{0}'], groups: ['{0}'], maxapplications: 1}}]", name));
    EXPECT_EQ(queue.user_limits.at(0).name, name);
    EXPECT_EQ(queue.group_limits.at(0).name, name);
  }
}

TEST(Access, AnyNameCanBeListedInAFilter) {
  for (const std::string& name : kAuthenticatedNames) {
    for (const std::string_view others : {"", ", raj"}) {
      const UserFilter filter = filter_of(fmt::format("users: ['{0}'{1}], groups: ['{0}'{1}]", name, others));
      EXPECT_TRUE(filter.passes({.name = name})) << name;
      EXPECT_TRUE(filter.passes({.name = "bob", .groups = {name}})) << name;
      EXPECT_FALSE(filter.passes({.name = "bob", .groups = {"bob"}})) << name;
    }
  }
}

TEST(Access, AFiltersOnlyItemStaysAnExpression) {
  EXPECT_TRUE(filter_of("users: ['ann|raj']").passes({.name = "maharaja"}));
  EXPECT_TRUE(filter_of("users: ['an+ci']").passes({.name = "annnci"}));
  EXPECT_FALSE(filter_of("users: ['^ann$']").passes({.name = "^ann$"}));
}

}  // namespace
}  // namespace alicorn
