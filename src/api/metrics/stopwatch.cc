#include "api/metrics/stopwatch.h"

namespace alicorn::api {

void Timings::expose(Exposition& out) const {
  out.histogram("yunikorn_scheduler_scheduling_cycle_milliseconds", "Seconds for one step of the scheduler.")
      .add({}, steps);
  out.histogram("yunikorn_scheduler_scheduling_latency_milliseconds", "Seconds for one verdict on a pod.")
      .add({}, decisions);
  out.histogram("yunikorn_scheduler_trynode_evaluation_milliseconds", "Seconds for one search of the nodes.")
      .add({}, searches);
  out.histogram("yunikorn_scheduler_trynode_latency_milliseconds", "Seconds for one search that found a node.")
      .add({}, fruitful_searches);
  out.histogram("yunikorn_scheduler_trypreemption_latency_milliseconds", "Seconds for one attempt to preempt.")
      .add({}, preemptions);
  auto& sorting = out.histogram("yunikorn_scheduler_node_sorting_latency_milliseconds",
                                "Seconds to find whose turn it is. One search settles both levels.");
  for (const char* level : {"app", "queue"}) sorting.add({{"level", level}}, orderings);
}

void Stopwatch::begin(Part part) { began_[std::to_underlying(part)] = std::chrono::steady_clock::now(); }

void Stopwatch::end(Part part, bool fruitful) {
  const Duration took = std::chrono::steady_clock::now() - began_[std::to_underlying(part)];
  switch (part) {
    case Part::Ordering: timings_.orderings.observe(took); return;
    case Part::Decision: timings_.decisions.observe(took); return;
    case Part::Preemption: timings_.preemptions.observe(took); return;
    case Part::NodeSearch:
      timings_.searches.observe(took);
      if (fruitful) timings_.fruitful_searches.observe(took);
      return;
  }
}

}  // namespace alicorn::api
