#pragma once

#include <cstddef>
#include <cstdint>

namespace alicorn::test {

// Plays each seed's changes in a cluster of so many nodes, with no faults and no laws, and times the engine. Prints the
// costliest event of each run, and at the end the runs with the costliest of all.
void find_costliest_events(std::uint64_t first_seed, std::uint64_t seeds, std::size_t nodes);

}  // namespace alicorn::test
