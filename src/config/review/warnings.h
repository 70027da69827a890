#pragma once

#include <string>
#include <string_view>

#include "config/checks.h"
#include "config/problems.h"
#include "config/queue_file.h"
#include "config/subject_type.h"
#include "config/written_file.h"

// Warnings about what is legal in a queue file but probably a mistake, one source file for each subject. The file may
// have errors too.
namespace alicorn {

void warn_of_partition(const WrittenPartition& partition, Problems& warnings);
void warn_of_resources(const WrittenPartition& partition, Problems& warnings);
void warn_of_properties(const WrittenQueue& root, Problems& warnings);
void warn_of_access(const WrittenQueue& root, Problems& warnings);
void warn_of_rules(const WrittenPartition& partition, Problems& warnings);
// Warns of unlikely user and group names in limits and filters.
void warn_of_names(const WrittenPartition& partition, Problems& warnings);
// Warns of one unlikely name that is compared exactly, and not as a pattern.
void warn_of_name(const WrittenText& name, const SubjectType& subject_type, Problems& warnings);

// Calls visit(queue, path) for the queue and all below it.
template <typename Visit>
void for_each_queue(const WrittenQueue& queue, Visit visit, const std::string& path = std::string(kRootQueue)) {
  visit(queue, path);
  for (const WrittenQueue& child : queue.queues) for_each_queue(child, visit, path_below(path, child));
}

}  // namespace alicorn
