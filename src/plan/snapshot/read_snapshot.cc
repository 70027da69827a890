#include "plan/snapshot/read_snapshot.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "codec/decode.h"
#include "codec/kinds.h"
#include "config/review/load_file.h"
#include "config/spelling.h"
#include "plan/snapshot/check_object.h"
#include "plan/snapshot/format.h"
#include "plan/snapshot/snapshot_text.h"

namespace alicorn::plan {
namespace {

constexpr const char* kTakeAWholeOne =
    "Take it with `alicorn snapshot`, or with `kubectl get nodes,namespaces,pods,configmaps -A -o yaml`.";

std::unexpected<ConfigProblem> snapshot_fault(std::string cause, std::string fix) {
  return std::unexpected(ConfigProblem{.cause = std::move(cause), .fix = std::move(fix)});
}

// What must be known before a pod can be decoded.
struct Contents {
  std::set<std::string, std::less<>> kinds;
  std::optional<std::int64_t> version;
  Instant latest;
  std::map<std::string, ConfigMaps> config_maps;  // By namespace.
  std::string nameless_kind;
  std::optional<ConfigProblem> first_unreadable;

  void take(std::string_view kind, std::string_view api_version, Json object) {
    const Json metadata = object["metadata"];
    const std::string_view name = metadata["name"].text();
    if (const Json header = object[kHeaderKey]; header && kind == "List") {
      if (header["version"].is_integer() || !header["version"]) version = header["version"].integer();
      latest = std::max(latest, header["takenAt"].instant().value_or(Instant()));
    }
    if (!first_unreadable) first_unreadable = check_kind_and_times(kind, api_version, object);
    kinds.emplace(kind);
    // creationTimestamp is the only time on an object that its owner cannot set.
    latest = std::max(latest, metadata["creationTimestamp"].instant().value_or(Instant()));
    if (name.empty() && codec::kind_of(kind, api_version) != nullptr) nameless_kind = kind;
    if (kind == "ConfigMap" && (name == kDefaultsConfigMap || name == kOverridesConfigMap)) {
      ConfigMaps& maps = config_maps[metadata["namespace"].string()];
      (name == kDefaultsConfigMap ? maps.defaults : maps.overrides) = codec::decode_config_map(object.element());
    }
  }
};

std::expected<void, ConfigProblem> check_contents(const Contents& contents, const SnapshotOptions& options) {
  if (contents.version && (contents.version < kVersionWithoutGroups || contents.version > kSnapshotVersion)) {
    return snapshot_fault(fmt::format("This snapshot has the format version {}, and this Alicorn reads only 1 to {}.",
                                      *contents.version, kSnapshotVersion),
                          "Use the Alicorn that wrote it, or a later one.");
  }
  if (contents.first_unreadable) return std::unexpected(*contents.first_unreadable);
  if (!contents.nameless_kind.empty()) {
    return snapshot_fault(fmt::format("A {} has no metadata.name.", contents.nameless_kind), kTakeAWholeOne);
  }
  if (contents.version) return {};
  if (!contents.kinds.contains("Node")) return snapshot_fault("The snapshot has no nodes.", kTakeAWholeOne);
  if (!contents.kinds.contains("ConfigMap") && !options.current) {
    return snapshot_fault("The snapshot has no ConfigMaps, so the queues in force are not known.",
                          fmt::format("{} Or name the present queue file with --current FILE.", kTakeAWholeOne));
  }
  return {};
}

// A tenant's ConfigMap of the same name must not get in the way of the real one.
std::string scheduler_namespace(const Contents& contents, const std::string& wanted) {
  if (!wanted.empty()) return wanted;
  return contents.config_maps.size() == 1 ? contents.config_maps.begin()->first : std::string(kUsualNamespace);
}

std::expected<ConfigMaps, ConfigProblem> choose_config_maps(const Contents& contents, const std::string& wanted) {
  const auto& found = contents.config_maps;
  if (found.empty()) return ConfigMaps();
  if (const auto own = found.find(scheduler_namespace(contents, wanted)); own != found.end()) return own->second;
  const std::string places =
      absl::StrJoin(found, ", ", [](std::string* out, const auto& entry) { *out += printable(entry.first); });
  return snapshot_fault(fmt::format("The scheduler's ConfigMaps are in {}{}.", printable(places),
                                    wanted.empty() ? "" : ", and not in " + printable(wanted)),
                        "Name the scheduler's namespace with --scheduler-namespace NS.");
}

std::expected<std::shared_ptr<const Configuration>, ConfigProblem> configuration_in_force(
    const ConfigMaps& maps, const SnapshotOptions& options) {
  if (options.current) {
    const auto loaded = load_file(*options.current, maps);
    if (loaded) return loaded->configuration;
    return snapshot_fault("The file of --current is not valid: " + loaded.error().front().cause,
                          "`alicorn validate` lists all its faults.");
  }
  const auto loaded = load_configuration(maps.defaults, maps.overrides, nullptr);
  if (loaded) return loaded->configuration;
  return snapshot_fault(
      fmt::format("The ConfigMap {} is not valid, so a running scheduler has kept an earlier configuration.",
                  loaded.error().config_map),
      "Name that one with --current FILE.");
}

void note_origin_of_queues(const Contents& contents, const SnapshotOptions& options, std::vector<std::string>& notes) {
  const auto& found = contents.config_maps;
  if (found.empty()) {
    notes.push_back(fmt::format("There is neither {} nor {}, so the default queues are taken to be in force.",
                                kDefaultsConfigMap, kOverridesConfigMap));
  } else if (options.scheduler_namespace.empty() && !found.contains(kUsualNamespace)) {
    notes.push_back(
        fmt::format("The ConfigMaps in {} are taken to be the scheduler's. --scheduler-namespace confirms that.",
                    in_quotes(found.begin()->first)));
  }
}

std::vector<Fact> decode_objects(const SnapshotText& text, const codec::PodOptions& options) {
  std::vector<Fact> objects;
  std::set<std::string> pods;
  text.for_each_object([&](std::string_view kind_name, std::string_view api_version, Json object) {
    const codec::Kind* kind = codec::kind_of(kind_name, api_version);
    if (kind == nullptr) return;
    Fact fact = kind->decode_seen(object.element(), options);
    if (codec::is_of_no_interest(fact)) return;
    if (auto* seen = std::get_if<PodSeen>(&fact)) {
      if (seen->spec->uid.empty()) {  // A snapshot that was written by hand may lack UIDs.
        auto pod = std::make_shared<PodSpec>(*seen->spec);
        pod->uid = full_name(*pod);
        seen->spec = std::move(pod);
      }
      if (!pods.insert(seen->spec->uid).second) return;
    }
    objects.push_back(std::move(fact));
  });
  return objects;
}

// Without its namespace, the engine would leave a pod waiting.
void supply_missing_namespaces(Snapshot& snapshot) {
  std::set<std::string> missing;
  for (const Fact& object : snapshot.objects) {
    if (const auto* pod = std::get_if<PodSeen>(&object)) missing.insert(pod->spec->namespace_name);
  }
  for (const Fact& object : snapshot.objects) {
    if (const auto* space = std::get_if<NamespaceSeen>(&object)) missing.erase(space->spec->name);
  }
  if (missing.empty()) return;
  snapshot.notes.push_back(fmt::format(
      "The snapshot lacks the namespace {}{}, so any quota annotations and labels there are left out.",
      in_quotes(*missing.begin()), missing.size() == 1 ? "" : fmt::format(" and {} more", missing.size() - 1)));
  for (const std::string& name : missing) {
    snapshot.objects.emplace_back(NamespaceSeen{std::make_shared<const NamespaceSpec>(
        NamespaceSpec{.name = name, .labels = {{"kubernetes.io/metadata.name", name}}})});
  }
}

bool has_members_of_pod_groups(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.objects, [](const Fact& object) {
    const auto* pod = std::get_if<PodSeen>(&object);
    if (pod == nullptr || !pod->spec->node_name.empty()) return false;
    const std::optional<PodGroupLink>& link = pod->spec->membership->pod_group;
    return link && link->api != PodGroupApi::Kueue;
  });
}

void note_malformed_group(Snapshot& snapshot) {
  for (const Fact& object : snapshot.objects) {
    const auto* group = std::get_if<PodGroupSeen>(&object);
    if (group == nullptr || group->spec->fault.empty()) continue;
    snapshot.notes.push_back(fmt::format("The pods of a malformed group stay pending, as in the namespace {}. {}",
                                         in_quotes(group->spec->key.namespace_name), group->spec->fault));
    return;
  }
}

bool has_pods_with_claims(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.objects, [](const Fact& object) {
    const auto* pod = std::get_if<PodSeen>(&object);
    return pod != nullptr && pod->spec->node_name.empty() && !pod->spec->volumes->claims.empty();
  });
}

bool has_pods_with_resource_claims(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.objects, [](const Fact& object) {
    const auto* pod = std::get_if<PodSeen>(&object);
    return pod != nullptr && pod->spec->node_name.empty() && !pod->spec->devices->claims.empty();
  });
}

void note_missing_devices(const Contents& contents, Snapshot& snapshot) {
  for (const std::string_view kind : {"ResourceClaim", "DeviceClass", "ResourceSlice"}) {
    if (contents.kinds.contains(kind) || !has_pods_with_resource_claims(snapshot)) continue;
    snapshot.notes.push_back(fmt::format("The snapshot has no {}, so the pods that need devices stay pending.", kind));
    return;
  }
}

}  // namespace

std::expected<Snapshot, ConfigProblem> read_snapshot(std::string text, const SnapshotOptions& options) {
  const auto parsed = SnapshotText::parse(std::move(text));
  if (!parsed) return std::unexpected(parsed.error());
  Contents contents;
  parsed->for_each_object(std::bind_front(&Contents::take, &contents));
  if (const auto checked = check_contents(contents, options); !checked) return std::unexpected(checked.error());
  const auto maps = choose_config_maps(contents, options.scheduler_namespace);
  if (!maps) return std::unexpected(maps.error());
  const auto configuration = configuration_in_force(*maps, options);
  if (!configuration) return std::unexpected(configuration.error());

  auto complete = std::make_shared<Configuration>(**configuration);
  complete->settings.own_namespace = scheduler_namespace(contents, options.scheduler_namespace);

  codec::PodOptions pod_options = codec::pod_options_for(complete->settings);
  pod_options.reads_groups &= contents.version != kVersionWithoutGroups;
  Snapshot snapshot{
      .now = contents.latest, .configuration = std::move(complete), .objects = decode_objects(*parsed, pod_options)};
  if (!options.current) note_origin_of_queues(contents, options, snapshot.notes);
  supply_missing_namespaces(snapshot);
  if (!contents.version && !contents.kinds.contains("PersistentVolumeClaim") && has_pods_with_claims(snapshot)) {
    snapshot.notes.emplace_back("The snapshot has no volume claims, so the pods that use one stay pending.");
  }
  if (!contents.version && !contents.kinds.contains("PodGroup") && has_members_of_pod_groups(snapshot)) {
    snapshot.notes.emplace_back("The snapshot has no PodGroups, so the pods that name one stay pending.");
  }
  note_missing_devices(contents, snapshot);
  note_malformed_group(snapshot);
  return snapshot;
}

}  // namespace alicorn::plan
