#pragma once

#include <chrono>
#include <cstddef>

#include "base/time.h"

// How much clients may take of the REST port and of the webhook's.
namespace alicorn::http {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;

struct Bound {
  std::size_t in_all = 0;
  std::size_t per_address = 0;
};

// The defaults are those of the REST port.
struct Limits {
  // There are more connections than `requests`, so that an idle one can always be closed to make room for a probe.
  Bound connections = {.in_all = 1024, .per_address = 512};
  Bound requests = {.in_all = 384, .per_address = 256};  // Counted from the body's end to the reply's end.
  Bound handlers = {.in_all = 32, .per_address = 16};    // A handler may wait long for the engine.
  Bound large_body_bytes = {.in_all = 48 * kMiB, .per_address = 16 * kMiB};
  Bound large_replies = {.in_all = 6, .per_address = 3};  // Each large reply may hold a view.
  std::size_t descriptors_per_request = 3;                // Forwarding takes a socket, and libcurl's own pair.

  std::size_t header_bytes = 32 * kKiB;
  std::size_t body_bytes = 8 * kMiB;

  Duration header_timeout = std::chrono::seconds(10);
  Duration body_timeout = std::chrono::seconds(30);
  Duration write_timeout = std::chrono::seconds(30);  // For each chunk of a reply.
  Duration live_write_timeout = std::chrono::seconds(5);
  Duration idle_timeout = std::chrono::minutes(2);   // Between the requests of one connection.
  Duration queue_timeout = std::chrono::seconds(5);  // The wait for a large body or reply, or a serial handler.
  // How long a slow client, or one that holds more than others, is safe from eviction.
  Duration grace = std::chrono::seconds(1);
};

// The API server admits a write unchecked if its call is refused, so these limits are above what it sends. It opens a
// connection for each write under way. A review holds an object twice, etcd stores 1.5 MiB of one, and JSON may spell
// one byte with six.
constexpr Limits kWebhookLimits = {.connections = {.in_all = 1536, .per_address = 1024},
                                   .requests = {.in_all = 1152, .per_address = 768},
                                   .handlers = {.in_all = 8, .per_address = 4},
                                   .large_body_bytes = {.in_all = 48 * kMiB, .per_address = 24 * kMiB},
                                   .descriptors_per_request = 0,
                                   .header_bytes = 16 * kKiB,
                                   .body_bytes = 20 * kMiB,
                                   .queue_timeout = std::chrono::seconds(10)};
// Parsing takes many times a review's size, so larger ones are parsed one at a time.
constexpr std::size_t kLargeReviewBytes = 256 * kKiB;

constexpr std::size_t kMostHeaderFields = 200;
// The limit for a client with a certificate. The API server sends a field for each group of its user.
constexpr std::size_t kMostCertifiedHeaderFields = 2000;
// A body or a reply up to this size needs no room beyond its connection.
constexpr std::size_t kSmallMessageBytes = 32 * kKiB;
// A reply is large past this size, or if it is still being made while it is sent, unless it is live.
constexpr std::size_t kLargeReplyBytes = 256 * kKiB;
// The most that the kernel may buffer for one client that does not read.
constexpr std::size_t kMostUnsentBytes = 128 * kKiB;
// The most that a standby buffers of the leader's reply for one such client.
constexpr std::size_t kMostRelayedBytes = 64 * kKiB;
// A client that falls behind this rate by more than the grace is slow.
constexpr std::size_t kLeastBytesPerSecond = 256 * kKiB;
// How long a refused client may go on sending, so that it gets to read why.
constexpr Duration kLinger = std::chrono::seconds(5);
constexpr int kRetryAfterSeconds = 1;
// The file descriptors that a port leaves to the rest of the process, or half of all if that is less.
constexpr std::size_t kReservedDescriptors = 1024;

// The views that may exist of each scope: one for each large reply, one that the web UI's routes share, and one for all
// other requests.
constexpr std::size_t kMostViews = Limits().large_replies.in_all + 2;
// How many replies may be built from views at once.
constexpr std::size_t kViewReplyThreads = 2;
// The most queues and limits that a previewed file may have, since a preview uses the scheduler's own memory.
constexpr std::size_t kMostPreviewedEntries = 100'000;

}  // namespace alicorn::http
