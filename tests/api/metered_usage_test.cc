#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <chrono>
#include <vector>

#include "api/scene.h"
#include "usage/ledger.h"

namespace alicorn::api {
namespace {

// The first scheduler starts at noon on 31 October, and it is now noon on 2 November.
class MeteredUsage : public Scene {
 protected:
  MeteredUsage() {
    const Instant start = usage::Date(std::chrono::year(2026) / 10 / 31) + std::chrono::hours(12);
    const std::vector<UsageChange> changes = {
        {.owner = {"root.a", "x", "ann"}, .size = {{"gpu", 1}}, .from = start, .created = start},
        {.owner = {"root.a", "y", "bob"}, .size = {{"gpu", 2}}, .from = start, .created = start},
        {.owner = {"root.b", "y", "ann"}, .size = {{"gpu", 4}}, .placeholder = true, .from = start, .created = start}};
    usage::Ledger ledger(start);
    ledger.advance(changes, start + std::chrono::days(2), {});
    usage_ = {.book = ledger.book(), .namespaces = {"x", "y"}};
  }
};

TEST_F(MeteredUsage, IsSummedOverWholeDaysWithPlaceholdersApart) {
  EXPECT_EQ(get("/api/v1/usage?from=2026-11-01&to=2026-11-02"), parsed(R"({"by": "queue",
    "from": "2026-11-01T00:00:00Z", "to": "2026-11-02T00:00:00Z", "started": "1970-01-01T00:00:01Z", "store": "none",
    "missing": [], "rows": [
      {"name": "root.a", "queueIsAbsent": true, "resourceSeconds": {"gpu": 259200.0}, "placeholderSeconds": {}},
      {"name": "root.b", "queueIsAbsent": true, "resourceSeconds": {}, "placeholderSeconds": {"gpu": 345600.0}}]})"));
  EXPECT_EQ(
      get("/api/v1/usage?by=user").at_pointer("/rows/0"),
      parsed(R"({"name": "ann", "resourceSeconds": {"gpu": 172800.0}, "placeholderSeconds": {"gpu": 691200.0}})"));
  EXPECT_EQ(get("/api/v1/usage?by=namespace").at_pointer("/rows/1/name"), "y");
}

TEST_F(MeteredUsage, IsAlsoGivenAsCsv) {
  EXPECT_EQ(call("/api/v1/usage?from=2026-11-01&to=2026-11-02&format=csv").body,
            "queue,resource,amount,unit,from,to,placeholders,missing\n"
            "root.a,gpu,72.000000,hours,2026-11-01T00:00:00Z,2026-11-02T00:00:00Z,0.000000,\n"
            "root.b,gpu,0.000000,hours,2026-11-01T00:00:00Z,2026-11-02T00:00:00Z,96.000000,\n");
  EXPECT_EQ(refusal("/api/v1/usage?format=xls"), R"(400 Unknown format "xls": use json or csv)");
}

TEST_F(MeteredUsage, HasTheSharesOfQueuesThatGoByTheirPastUse) {
  view_.queues[0].properties.half_life = std::chrono::hours(1);
  view_.queues[1].decayed_share = 0.25;
  EXPECT_EQ(get("/api/v1/usage").at("shares"),
            parsed(R"([{"queue": "root.etl", "share": 0.25, "halfLifeSeconds": 3600}])"));
}

TEST_F(MeteredUsage, ThePeriodIsWhatIsOnRecordUnlessOneIsGiven) {
  const auto all = get("/api/v1/usage?to=2027-01-01");
  EXPECT_EQ(all.at("from"), "2026-10-31T12:00:00Z");
  EXPECT_EQ(all.at("to"), "2026-11-02T12:00:00Z");
  EXPECT_EQ(all.at("missing"), parsed("[]"));
  EXPECT_EQ(get("/api/v1/usage?from=2026-10-01").at("missing"), parsed(R"([
    {"from": "2026-10-01T00:00:00Z", "to": "2026-10-31T00:00:00Z", "lacks": "everything"},
    {"from": "2026-10-31T00:00:00Z", "to": "2026-10-31T12:00:00Z", "lacks": "ended-pods"}])"));
  EXPECT_EQ(get("/api/v1/usage?to=2026-10-01").at_pointer("/missing/0/lacks"), "everything");
}

TEST_F(MeteredUsage, ABadParameterIsRefusedWithTheFix) {
  EXPECT_EQ(refusal("/api/v1/usage?by=node"), R"(400 Unknown by "node": use queue, namespace or user)");
  for (const std::string date : {"2026-02-30", "2026-2-3", "11/01/2026", "2026-11-01T00:00:00Z", "9999-01-01"}) {
    EXPECT_EQ(refusal("/api/v1/usage?to=" + date),
              "400 to \"" + date + "\" is not a date: write a day in UTC as YYYY-MM-DD, such as 2026-11-01");
  }
  EXPECT_THAT(refusal("/api/v1/usage?from=2026-11-01&to=2026-11-01"),
              testing::EndsWith("for one day use to 2026-11-02"));
  EXPECT_THAT(refusal("/api/v1/usage?from=2026-11-03"), testing::HasSubstr("in the future: use 2026-11-02"));
}

TEST_F(MeteredUsage, ATenantSeesOnlyTheirOwnNamespaces) {
  const auto rows_for = [this](Instant namespace_created) {
    const Viewer tenant = {.kind = Viewer::Kind::Tenant, .review_namespaces = [&](const NamespaceNames& names) {
                             EXPECT_THAT(names, testing::ElementsAre("x")) << "y has been deleted";
                             VisibleNamespaces own;
                             own.add("x", namespace_created);
                             return own;
                           }};
    http::Response response = routes(engine(), events_, history_, metrics_)({.target = "/api/v1/usage"}, tenant);
    while (response.rest && response.rest(response.body)) {
    }
    return parsed(response.body).at("rows");
  };
  usage_.namespaces = {"x", "idle"};
  EXPECT_EQ(rows_for(Instant()), parsed(R"([{"name": "root.a", "queueIsAbsent": true,
    "resourceSeconds": {"gpu": 172800.0}, "placeholderSeconds": {}}])"));
  EXPECT_EQ(rows_for(usage_.book.through), parsed("[]")) << "an earlier namespace of that name";
}

}  // namespace
}  // namespace alicorn::api
