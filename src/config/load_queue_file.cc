#include "config/load_queue_file.h"

#include <string>

#include "config/build_partitions.h"
#include "config/checks.h"
#include "config/checksum.h"
#include "config/read_written_file.h"
#include "config/yaml_tree.h"

namespace alicorn {
namespace {

// Clients know the default configuration by its checksum, so even the spacing is fixed.
constexpr std::string_view kDefaultQueueFile = R"(
partitions:
  - name: default
    placementrules:
      - name: tag
        value: namespace
        create: true
    queues:
      - name: root
        submitacl: '*'
)";

std::shared_ptr<const WrittenFile> read_queue_text(std::string_view text, Problems& problems) {
  const auto document = read_yaml(text, problems);
  return document ? std::make_shared<const WrittenFile>(read_written_file(*document->root, problems)) : nullptr;
}

void check_written_file(const WrittenFile& file, Problems& problems) {
  if (problems.too_many() || !check_inherited_size(file, problems)) return;
  check_partitions(file, problems);
  check_rules(file, problems);
  for (const WrittenPartition& partition : file.partitions) {
    check_queues(partition.root, problems);
    check_resources(partition.root, problems);
    check_limits(partition.root, problems);
    check_nested_limits(partition.root, problems);
  }
}

}  // namespace

std::shared_ptr<const WrittenFile> check_queue_file(std::string_view text, Problems& problems) {
  auto written = read_queue_text(text, problems);
  if (written) check_written_file(*written, problems);
  return written;
}

std::expected<std::shared_ptr<const QueueFile>, std::vector<ConfigProblem>> load_queue_file(std::string_view text) {
  if (text.empty()) text = kDefaultQueueFile;
  Problems problems;
  const auto written = check_queue_file(text, problems);
  if (problems.count() > 0) return std::unexpected(problems.in_line_order());
  return std::make_shared<const QueueFile>(QueueFile{.partitions = build_partitions(*written),
                                                     .text = std::string(text),
                                                     .checksum = queue_file_checksum(text),
                                                     .written = written});
}

}  // namespace alicorn
