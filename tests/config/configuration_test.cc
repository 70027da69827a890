#include "config/configuration.h"

#include <gmock/gmock.h>
#include <zlib.h>

#include <chrono>
#include <string>
#include <string_view>

#include "config/input_limits.h"
#include "config/queue_files.h"

namespace alicorn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string gzipped(std::string text) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(text.data()), .avail_in = static_cast<uInt>(text.size())};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

LoadedConfiguration started(const ConfigMapData& overrides, const ConfigMapData& defaults = {}) {
  return load_configuration(defaults, overrides, nullptr).value();
}

LoadedConfiguration reloaded(const LoadedConfiguration& running, const ConfigMapData& overrides) {
  return load_configuration({}, overrides, running.configuration.get()).value();
}

std::string refusal_of(const ConfigMapData& overrides, const Configuration* running = nullptr) {
  const auto result = load_configuration({}, overrides, running);
  return result ? "accepted" : result.error().message;
}

std::string queue_text(const LoadedConfiguration& result) { return result.configuration->queues->text; }

TEST(Configuration, OverridesBeatDefaultsKeyByKey) {
  const auto result = started({{{"service.clusterId", "east"}, {"queues.yaml", with_queue_a("")}}},
                              {{{"service.clusterId", "west"}, {"other", "x"}, {"queues.yaml", "unread"}}});
  EXPECT_EQ(result.configuration->settings.cluster_id, "east");
  EXPECT_EQ(queue_text(result), with_queue_a(""));
  EXPECT_EQ(result.configuration->extra, (StringMap{{"other", "x"}, {"service.clusterId", "east"}}));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(Configuration, AnAbsentOrEmptyFileGivesTheDefaultQueues) {
  EXPECT_EQ(queue_text(started({})), loaded("")->text);
  EXPECT_EQ(queue_text(started({{{"queues.yaml", ""}}}, {{{"queues.yaml", with_root("")}}})), loaded("")->text);
  EXPECT_THAT(started({{{"queues.yml", with_root("")}}}).warnings, ElementsAre(HasSubstr("queues.yml is not read")));
}

TEST(Configuration, AFileWhoseRestIsIgnoredLoadsWithAWarning) {
  EXPECT_THAT(started({{{"queues.yaml", " partitions:\n  - queues: []\nlimits: []\n"}}}).warnings,
              ElementsAre(HasSubstr("queues.yaml:3: This line and all after it are ignored")));
}

TEST(Configuration, ThePolicyGroupSelectsTheFile) {
  const ConfigMapData map = {{{"service.policyGroup", "ml"}, {"ml.yaml", with_root("")}, {"queues.yaml", "unread"}}};
  EXPECT_EQ(queue_text(started(map)), with_root(""));
}

TEST(Configuration, PackedEntriesBeatPlainOnesOfTheSameMap) {
  const ConfigMapData packed = {.data = {{"queues.yaml", "unread"}},
                                .binary_data = {{"queues.yaml.GZ", gzipped("# joined\n") + gzipped(with_root(""))}}};
  EXPECT_EQ(queue_text(started(packed)), "# joined\n" + with_root(""));
  EXPECT_EQ(queue_text(started({{{"queues.yaml", with_queue_a("")}}}, packed)), with_queue_a(""));
}

TEST(Configuration, AnUnusableBinaryEntryIsRefused) {
  const auto refusal = [](const std::string& key, const std::string& bytes) {
    return refusal_of({.binary_data = {{key, bytes}}});
  };
  const std::string packed = gzipped(with_root(""));
  EXPECT_THAT(refusal("queues.yaml", packed), StartsWith("yunikorn-configs/queues.yaml: A key in binaryData must end"));
  for (const std::string& bytes :
       {std::string(), with_root(""), packed.substr(0, packed.size() - 1), packed + "junk"}) {
    EXPECT_THAT(refusal("queues.yaml.gz", bytes), HasSubstr("not complete gzip data"));
  }
  EXPECT_THAT(refusal("queues.yaml.gz", gzipped(std::string(kMaxFileBytes + 1, '#'))), HasSubstr("larger than 8 MiB"));
}

TEST(Configuration, ReadsSettings) {
  const Settings settings = started({{{"service.enableConfigHotRefresh", "F"},
                                      {"service.volumeBindTimeout", "1m30s"},
                                      {"service.schedulingInterval", "10ms"},
                                      {"kubernetes.qps", "50"},
                                      {"kubernetes.burst", "-1"},
                                      {"admissionController.filtering.generateUniqueAppId", "1"}}})
                                .configuration->settings;
  EXPECT_FALSE(settings.hot_refresh);
  EXPECT_EQ(settings.volume_bind_timeout, std::chrono::seconds(90));
  EXPECT_EQ(settings.qps, 50);
  EXPECT_EQ(settings.burst, std::nullopt);
  EXPECT_TRUE(settings.generate_unique_app_id);
}

TEST(Configuration, DaemonSetsAreTrustedInKubeSystemAndOurOwnNamespaceUnlessTheSettingListsOthers) {
  const auto trusted_under = [](const ConfigMapData& map) {
    Settings settings = started(map).configuration->settings;
    settings.own_namespace = "ours";
    std::vector<std::string> names = {"kube-system", "ours", "monitoring", "tenant"};
    std::erase_if(names, [&](const std::string& name) { return !settings.trusts_daemon_sets_in(name); });
    return names;
  };
  EXPECT_THAT(trusted_under({}), ElementsAre("kube-system", "ours"));
  EXPECT_THAT(trusted_under({{{"alicorn.daemonSetNamespaces", " kube-system, monitoring,\n"}}}),
              ElementsAre("kube-system", "monitoring"));
}

TEST(Configuration, ABadSettingOfOursIsRefusedWithItsFix) {
  const auto refusal = [](const std::string& key, const std::string& value) {
    return load_configuration({}, {{{key, value}}}, nullptr).error().message;
  };
  EXPECT_THAT(refusal("alicorn.daemonSetNamespaces", "kube-*"), HasSubstr("Write their whole names"));
  EXPECT_THAT(refusal("alicorn.maxGangMembers", "0"), HasSubstr("is not a count above zero"));
  EXPECT_EQ(started({{{"alicorn.maxGangMembers", "50000"}}}).configuration->settings.max_gang_members, 50'000);
  EXPECT_THAT(refusal("alicorn.holdMaxNodePercent", "101"), HasSubstr("from 0 to 100"));
  EXPECT_THAT(refusal("alicorn.holdMaxNodePercent", "10%"), HasSubstr("without a % sign"));
  EXPECT_THAT(refusal("alicorn.holdStallTimeout", "0s"), HasSubstr("from 1s to 8760h"));
  const HoldSettings holds = started({{{"alicorn.holdMaxNodePercent", "0"}, {"alicorn.holdStallTimeout", "4h"}}})
                                 .configuration->settings.holds;
  EXPECT_EQ(holds.most_nodes_percent, 0U);
  EXPECT_EQ(holds.stall_timeout, std::chrono::hours(4));
}

TEST(Configuration, GroupsHaveLevelsAndTimeOuts) {
  const Settings settings = started({{{"alicorn.topology.levels", " example.com/block,\r\n rack,"},
                                      {"alicorn.groupStartTimeout", "90s"},
                                      {"alicorn.groupRecoveryTimeout", "2h"}}})
                                .configuration->settings;
  EXPECT_THAT(settings.topology_levels, ElementsAre("example.com/block", "rack"));
  EXPECT_EQ(settings.pod_groups.start_timeout, std::chrono::seconds(90));
  EXPECT_EQ(settings.pod_groups.recovery_timeout, std::chrono::hours(2));
  for (const std::string levels : {"rack,rack", "[block, rack]", "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q"}) {
    EXPECT_THAT(refusal_of({{{"alicorn.topology.levels", levels}}}), HasSubstr("widest first"));
  }
  EXPECT_THAT(refusal_of({{{"alicorn.groupRecoveryTimeout", "30"}}}), HasSubstr("with a unit"));
}

TEST(Configuration, DeviceClassesArePairsWithAnExtendedResource) {
  const auto running =
      started({{{"alicorn.deviceClasses", "gpu.nvidia.com=nvidia.com/gpu,\r\n mig = nvidia.com/gpu,"}}});
  EXPECT_EQ(running.configuration->settings.device_classes,
            (StringMap{{"gpu.nvidia.com", "nvidia.com/gpu"}, {"mig", "nvidia.com/gpu"}}));
  EXPECT_EQ(reloaded(running, {{{"alicorn.deviceClasses", "a=b.io/c"}}}).configuration->settings.device_classes,
            (StringMap{{"a", "b.io/c"}}));
  for (const std::string pairs :
       {"gpu", "gpu=memory", "gpu: a.io/gpu", "a.io/gpu=gpu", "a=a.io/x,a=a.io/y", "=a.io/x"}) {
    EXPECT_THAT(refusal_of({{{"alicorn.deviceClasses", pairs}}}), HasSubstr("each class once as class=resource"));
  }
}

TEST(Reload, SchedulerNamesAreReadOnlyAtStart) {
  const auto running = started({{{"alicorn.schedulerNames", "volcano, scheduler-plugins-scheduler"}}});
  const auto result = reloaded(running, {});
  EXPECT_THAT(result.configuration->settings.scheduler_names.all,
              ElementsAre("volcano", "scheduler-plugins-scheduler"));
  EXPECT_EQ(result.configuration->settings.placeholders.scheduler_name, "volcano");
  EXPECT_THAT(result.warnings, ElementsAre(StartsWith("alicorn.schedulerNames has changed")));
  EXPECT_EQ(started({{{"alicorn.schedulerNames", "volcano,yunikorn"}}}).configuration->settings.scheduler_names.own(),
            "yunikorn");
  EXPECT_THAT(refusal_of({{{"alicorn.schedulerNames", ","}}}), HasSubstr("at least one"));
}

TEST(Reload, GangSettingsAreReadOnlyAtStart) {
  const auto running = started({{{"service.disableGangScheduling", "true"},
                                 {"service.placeholderImage", "mine\n"},
                                 {"service.placeholderRunAsUser", "1"},
                                 {"service.placeholderRunAsGroup", "2"},
                                 {"service.placeholderFsGroup", "3"}}});
  const auto result = reloaded(running, {});
  EXPECT_FALSE(result.configuration->settings.gangs);
  EXPECT_EQ(result.configuration->settings.placeholders,
            (PlaceholderSettings{.image = "mine", .run_as_user = 1, .run_as_group = 2, .fs_group = 3}));
  EXPECT_THAT(result.warnings,
              ElementsAre(StartsWith("service.disableGangScheduling has changed"),
                          StartsWith("service.placeholderImage "), StartsWith("service.placeholderRunAsUser "),
                          StartsWith("service.placeholderRunAsGroup "), StartsWith("service.placeholderFsGroup ")));
  EXPECT_EQ(started({{{"service.placeholderImage", ""}}}).configuration->settings.placeholders, PlaceholderSettings{});
}

TEST(Reload, EventSettingsApplyAndZeroOrABadValueMeansTheDefault) {
  const auto set = reloaded(
      started({}),
      {{{"event.trackingEnabled", "false"}, {"event.ringBufferCapacity", "7"}, {"event.RESTResponseSize", "3"}}});
  EXPECT_FALSE(set.configuration->settings.events.tracking);
  EXPECT_EQ(set.configuration->settings.events.capacity, 7U);
  EXPECT_EQ(set.configuration->settings.events.most_in_reply, 3U);

  const auto unset = reloaded(set, {{{"event.ringBufferCapacity", "0"}, {"event.RESTResponseSize", "-1"}}});
  EXPECT_TRUE(unset.configuration->settings.events.tracking);
  EXPECT_EQ(unset.configuration->settings.events.capacity, 100'000U);
  EXPECT_EQ(unset.configuration->settings.events.most_in_reply, 10'000U);
  EXPECT_THAT(unset.warnings, ElementsAre(HasSubstr(R"(event.RESTResponseSize: "-1" is not a count)")));
}

TEST(Configuration, AnUnparsableSettingRefusesEverything) {
  const auto running = started({});
  for (const std::string key :
       {"service.schedulingInterval", "service.volumeBindTimeout", "service.eventChannelCapacity",
        "service.dispatchTimeout", "service.disableGangScheduling", "service.enableConfigHotRefresh",
        "service.placeholderRunAsUser", "service.placeholderRunAsGroup", "service.placeholderFsGroup", "kubernetes.qps",
        "kubernetes.burst"}) {
    const auto names_the_key = StartsWith("yunikorn-configs/" + key + ": \"yes\" is not");
    EXPECT_THAT(refusal_of({{{key, "yes"}}}), names_the_key);
    EXPECT_THAT(refusal_of({{{key, "yes"}}}, running.configuration.get()), names_the_key);
  }
  EXPECT_EQ(refusal_of({{{"service.unknown", "?"}, {"event.maxStreams", "?"}}}), "accepted");
}

TEST(Configuration, TheLongestPrefixSetsALogLevel) {
  const auto result = started({{{"log.level", "warn"},
                                {"log.core.level", "-1"},
                                {"log.core.queue.level", "ERROR"},
                                {"log.core.node.level", "6"}}});
  const LogLevels& levels = result.configuration->settings.log_levels;
  EXPECT_EQ(levels.of("core.queue.sort"), LogLevel::Error);
  EXPECT_EQ(levels.of("core.node"), LogLevel::Debug);
  EXPECT_EQ(levels.of("corelike"), LogLevel::Warn);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("log.core.node.level: \"6\" is not a log level")));
}

TEST(Configuration, BadQueuesStopStartUpAndNameTheirMap) {
  const auto result = load_configuration({{{"queues.yaml", "a: 1\nb: 2"}}}, {}, nullptr);
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().config_map, kDefaultsConfigMap);
  EXPECT_THAT(result.error().message, testing::MatchesRegex("yunikorn-defaults/queues.yaml:1: .*\n"
                                                            "yunikorn-defaults/queues.yaml:2: .*"));
}

TEST(Reload, BadQueuesLeaveTheRunningOnesButSettingsApply) {
  const auto running = started({});
  const auto result = reloaded(running, {{{"queues.yaml", "# to do"}, {"log.level", "DEBUG"}}});
  EXPECT_EQ(result.queues_refused.value_or(ConfigurationError{}).config_map, kOverridesConfigMap);
  EXPECT_EQ(result.configuration->queues, running.configuration->queues);
  EXPECT_EQ(result.configuration->settings.log_levels.overall, LogLevel::Debug);
}

TEST(Reload, ComparesTheTextAndNotTheChecksum) {
  const auto file = [](std::string_view name) {
    return ConfigMapData{{{"queues.yaml", fmt::format("checksum: x\npartitions: [queues: [name: {}]]", name)}}};
  };
  const auto running = started(file("a"));
  EXPECT_EQ(reloaded(running, file("a")).configuration->queues, running.configuration->queues);
  const auto edited = reloaded(running, file("b")).configuration->queues;
  EXPECT_EQ(edited->checksum, running.configuration->queues->checksum);
  EXPECT_EQ(edited->default_partition().root.children.at(0).path, "root.b");
}

TEST(Reload, StreamLimitsAndTheHealthIntervalApply) {
  const auto set = reloaded(
      started({}), {{{"event.maxStreams", "0"}, {"event.maxStreamsPerHost", "2"}, {"health.checkInterval", "1m"}}});
  EXPECT_EQ(set.configuration->settings.events.most_streams, 0U);
  EXPECT_EQ(set.configuration->settings.events.most_streams_per_host, 2U);
  EXPECT_EQ(set.configuration->settings.health_check_interval, std::chrono::minutes(1));
  const auto bad = reloaded(set, {{{"health.checkInterval", "soon"}}});
  EXPECT_EQ(bad.configuration->settings.health_check_interval, std::chrono::seconds(30));
}

TEST(Reload, TheInstanceTypeLabelHasTwoSpellingsAndNeedsARestart) {
  for (const char* key : {"service.nodeInstanceTypeNodeLabelKey", "service.instanceTypeNodeLabelKey"}) {
    const auto result = reloaded(started({{{key, "size"}}}), {{{key, "shape"}}});
    EXPECT_EQ(result.configuration->settings.instance_type_label, "size");
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("has changed")));
  }
}

TEST(Reload, RestartOnlySettingsKeepTheirValues) {
  const std::string file = with_partition("queues: [], usergroupresolver: {type: os}");
  const auto result = reloaded(started({{{"kubernetes.qps", "5"}}}),
                               {{{"service.policyGroup", "ml"}, {"ml.yaml", "unread"}, {"queues.yaml", file}}});
  EXPECT_EQ(result.configuration->settings.qps, 5);
  EXPECT_EQ(queue_text(result), file);
  EXPECT_EQ(result.configuration->queues->default_partition().group_resolver, GroupResolver::None);
  EXPECT_THAT(result.warnings,
              ElementsAre(StartsWith("service.policyGroup has changed"), StartsWith("kubernetes.qps has changed"),
                          StartsWith("usergroupresolver has changed")));
}

}  // namespace
}  // namespace alicorn
