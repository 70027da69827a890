#pragma once

#include <string>
#include <string_view>

#include "config/problems.h"
#include "config/written_file.h"

// The rules of a valid queue file, a source file for each group. Each fault is reported by one rule, once.
namespace alicorn {

// Run this check first: the other checks, and building, take time in proportion to the size that it bounds.
bool check_inherited_size(const WrittenFile& file, Problems& problems);

// Checks partition names, the partition's limits against root's, and node sorting.
void check_partitions(const WrittenFile& file, Problems& problems);
// Checks queue names, ACLs and application counts.
void check_queues(const WrittenQueue& root, Problems& problems);
// Checks quantities, maxima and guarantees.
void check_resources(const WrittenQueue& root, Problems& problems);
// Checks the limits of each queue, by themselves and against that queue.
void check_limits(const WrittenQueue& root, Problems& problems);
// Checks limits against the limits of the queues above.
void check_nested_limits(const WrittenQueue& root, Problems& problems);
// Checks placement rules, their filters, and the queues that they name.
void check_rules(const WrittenFile& file, Problems& problems);

// Returns a child's path for use in messages. It is printable even if the child's name is invalid.
std::string path_below(std::string_view parent_path, const WrittenQueue& child);

constexpr std::string_view kQueueNameFix = "Use 1 to 64 letters, digits and _ : # / @ - for each queue's name.";

}  // namespace alicorn
