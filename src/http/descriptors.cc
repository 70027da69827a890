#include "http/descriptors.h"

#include <sys/resource.h>

#include <algorithm>

namespace alicorn::http {
namespace {

std::size_t descriptors_for(const Limits& limits) {
  return limits.connections.in_all + (limits.requests.in_all * limits.descriptors_per_request);
}

}  // namespace

std::size_t provide_descriptors(const Limits& limits) {
  rlimit now = {};
  getrlimit(RLIMIT_NOFILE, &now);
  const rlimit raised = {
      .rlim_cur = std::clamp<rlim_t>(descriptors_for(limits) + kReservedDescriptors, now.rlim_cur, now.rlim_max),
      .rlim_max = now.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : now.rlim_cur;
}

Limits within_descriptors(Limits limits, std::size_t descriptors) {
  const std::size_t available = descriptors - std::min(kReservedDescriptors, descriptors / 2);
  const std::size_t wanted = descriptors_for(limits);
  if (available >= wanted) return limits;
  for (const auto part : {&Bound::in_all, &Bound::per_address}) {
    limits.requests.*part = std::max<std::size_t>(limits.requests.*part * available / wanted, 1);
    limits.connections.*part = std::max(limits.connections.*part * available / wanted, limits.requests.*part + 2);
  }
  return limits;
}

}  // namespace alicorn::http
