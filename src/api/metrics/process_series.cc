#include "api/metrics/process_series.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <system_error>

namespace alicorn::api {
namespace {

void expose_memory(Exposition& out) {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  if (std::ifstream pages("/proc/self/statm"); pages >> mapped >> resident) {
    out.gauge("process_virtual_memory_bytes", "Memory that is mapped.").add({}, mapped * getpagesize());
    out.gauge("process_resident_memory_bytes", "Memory that is resident.").add({}, resident * getpagesize());
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    out.gauge("process_virtual_memory_max_bytes", "The limit on mapped memory.").add({}, limit.rlim_cur);
  }
}

void expose_files(Exposition& out) {
  std::error_code error;
  if (const std::filesystem::directory_iterator files("/proc/self/fd", error); !error) {
    out.gauge("process_open_fds", "Open file descriptors.").add({}, std::distance(files, {}));
  }
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    out.gauge("process_max_fds", "The limit on file descriptors.").add({}, limit.rlim_cur);
  }
}

// The file has pairs of lines: a protocol with the names of its counters, and the protocol with their values.
void expose_traffic(Exposition& out) {
  std::ifstream file("/proc/self/net/netstat");
  for (std::string head, row; std::getline(file, head) && std::getline(file, row);) {
    std::istringstream names(head);
    std::istringstream values(row);
    std::string name;
    if (!(names >> name && values >> name) || name != "IpExt:") continue;
    for (double bytes = 0; names >> name && values >> bytes;) {
      if (name == "InOctets") {
        out.counter("process_network_receive_bytes_total", "Received in its network namespace.").add({}, bytes);
      } else if (name == "OutOctets") {
        out.counter("process_network_transmit_bytes_total", "Sent in its network namespace.").add({}, bytes);
      }
    }
  }
}

}  // namespace

void expose_process(Instant started, Exposition& out) {
  out.gauge("process_start_time_seconds", "When the scheduler started, in Unix time.")
      .add({}, seconds_in(started.time_since_epoch()));
  out.counter("process_cpu_seconds_total", "User and system CPU time.")
      .add({}, static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  expose_memory(out);
  expose_files(out);
  expose_traffic(out);
}

}  // namespace alicorn::api
