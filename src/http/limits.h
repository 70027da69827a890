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
  // More than `requests`, so that a connection without a request can always be closed to make room for a probe.
  Bound connections = {.in_all = 1024, .per_address = 512};
  Bound requests = {.in_all = 384, .per_address = 256};  // From the end of the body to the end of the reply.
  Bound handlers = {.in_all = 32, .per_address = 16};    // Many, since each may wait long for the engine.
  Bound large_body_bytes = {.in_all = 48 * kMiB, .per_address = 16 * kMiB};
  Bound large_replies = {.in_all = 6, .per_address = 3};  // Each may hold a view.
  std::size_t descriptors_per_request = 3;                // A standby's relay: a socket, and libcurl's own pair.

  std::size_t header_bytes = 32 * kKiB;
  std::size_t body_bytes = 8 * kMiB;

  Duration header_timeout = std::chrono::seconds(10);
  Duration body_timeout = std::chrono::seconds(30);
  Duration write_timeout = std::chrono::seconds(30);  // For each chunk of a reply.
  Duration live_write_timeout = std::chrono::seconds(5);
  Duration idle_timeout = std::chrono::minutes(2);   // Between the requests of one connection.
  Duration queue_timeout = std::chrono::seconds(5);  // For room for a large body or reply, or for a serial handler.
  Duration grace = std::chrono::seconds(1);          // Before a slow client, or one with more than others, gives way.
};

// The API server admits a write unchecked if its call is turned away, so these lie beyond what it sends. It opens a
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
// From a client with a certificate. The API server sends a field for each group of its user.
constexpr std::size_t kMostCertifiedHeaderFields = 2000;
// A body or a reply up to this size needs no room beyond its connection.
constexpr std::size_t kSmallMessageBytes = 32 * kKiB;
// A reply is large past this size, or if it is still being made while it is sent, unless it is live.
constexpr std::size_t kLargeReplyBytes = 256 * kKiB;
// What the kernel may hold for one client that does not read.
constexpr std::size_t kMostUnsentBytes = 128 * kKiB;
// What a standby may hold of the leader's reply for one such client.
constexpr std::size_t kMostRelayedBytes = 64 * kKiB;
// A client that falls behind this rate by more than the grace is slow.
constexpr std::size_t kLeastBytesPerSecond = 256 * kKiB;
// How long a refused client may go on sending, so that it gets to read why.
constexpr Duration kLinger = std::chrono::seconds(5);
constexpr int kRetryAfterSeconds = 1;
// The file descriptors that a port leaves to the rest of the process, or half of all if that is less.
constexpr std::size_t kReservedDescriptors = 1024;

// Of each scope: one for each large reply, one that the web UI's routes share, and one for all other requests.
constexpr std::size_t kMostViews = Limits().large_replies.in_all + 2;
// Replies that are built from a view at one time.
constexpr std::size_t kViewReplyThreads = 2;
// Queues, and users and groups with a limit in one, in a file whose preview the scheduler's own memory has to bear.
constexpr std::size_t kMostPreviewedEntries = 100'000;

}  // namespace alicorn::http
