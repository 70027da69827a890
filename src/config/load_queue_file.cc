#include "config/load_queue_file.h"

#include <algorithm>
#include <string>

#include "config/build_partitions.h"
#include "config/checks.h"
#include "config/checksum.h"
#include "config/quantity.h"
#include "config/read_written_file.h"
#include "config/syntax/correct_syntax.h"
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
  if (!document) return nullptr;
  auto file = std::make_shared<WrittenFile>(read_written_file(*document->root, problems));
  file->ignored_from_line = document->ignored_from_line;
  return file;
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

void check_quotes_of_name(const WrittenText& name, Problems& problems) {
  if (name.value.ends_with('"') || name.value.ends_with('\''))
    problems.add(name.line, "A name ends in a quote.", "Open it.");
}

// Finds what a missing colon or quote leaves behind in valid YAML.
void check_values_from(const WrittenQueue& queue, Problems& problems) {
  check_quotes_of_name(queue.name, problems);
  for (const WrittenResources* resources : {&queue.resources, &queue.child_template.resources}) {
    check_quantities(resources->max, "A queue", problems);
    check_quantities(resources->guaranteed, "A queue", problems);
  }
  for (const WrittenLimit& limit : queue.limits) check_quantities(limit.max_resources, "A limit", problems);
  for (const WrittenQueue& child : queue.queues) check_values_from(child, problems);
}

// `as_written` is what the text gives without any correction.
std::vector<ConfigProblem> errors_after_correction(std::string_view text, const Problems& as_written) {
  Problems problems;
  const auto corrected = correct_syntax(text, read_queue_file_form, problems);
  if (corrected) check_queue_file(*corrected, problems);
  return (corrected ? problems : as_written).in_line_order();
}

}  // namespace

std::size_t read_queue_file_form(std::string_view text, Problems& problems) {
  const auto document = read_yaml(text, problems, YamlDocuments::FirstToItsEnd);
  if (!document) return text.size();
  const WrittenFile file = read_written_file(*document->root, problems);
  for (const WrittenPartition& partition : file.partitions) {
    check_quotes_of_name(partition.name, problems);
    check_values_from(partition.root, problems);
  }
  return std::max(text.size(), document->expanded_bytes);
}

std::shared_ptr<const WrittenFile> check_queue_file(std::string_view text, Problems& problems) {
  auto written = read_queue_text(text, problems);
  if (written) check_written_file(*written, problems);
  return written;
}

std::optional<ConfigProblem> ignored_rest_of(const WrittenFile& file) {
  if (file.ignored_from_line == 0) return std::nullopt;
  return ConfigProblem{
      .line = file.ignored_from_line,
      .cause =
          "This line and all after it are ignored: the first YAML document has ended, at a --- or at a line that "
          "is indented less than the file's first.",
      .fix = "Remove the ---, or indent the line."};
}

std::expected<std::shared_ptr<const QueueFile>, std::vector<ConfigProblem>> load_queue_file(std::string_view text) {
  if (text.empty()) text = kDefaultQueueFile;
  Problems problems;
  const auto written = check_queue_file(text, problems);
  if (problems.count() > 0) return std::unexpected(errors_after_correction(text, problems));
  return std::make_shared<const QueueFile>(QueueFile{.partitions = build_partitions(*written),
                                                     .text = std::string(text),
                                                     .checksum = queue_file_checksum(text),
                                                     .written = written});
}

}  // namespace alicorn
