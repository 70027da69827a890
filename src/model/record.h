#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/resource_map.h"
#include "base/shared_text.h"
#include "base/time.h"

// The engine's account of what it did, as the event routes serve it. The numbers are YuniKorn's.
namespace alicorn {

enum class RecordType : std::uint8_t { Request = 1, Application = 2, Node = 3, Queue = 4, UserOrGroup = 5 };

enum class RecordChange : std::uint8_t { None = 0, Set = 1, Add = 2, Remove = 3 };

enum class RecordDetail : std::uint16_t {
  None = 0,
  RequestCancelled = 100,
  RequestTimedOut = 102,
  ApplicationAllocation = 200,
  ApplicationRequest = 201,
  ApplicationRejected = 202,
  ApplicationNew = 203,
  ApplicationAccepted = 204,
  ApplicationRunning = 206,
  ApplicationCompleting = 207,
  ApplicationCompleted = 208,
  ApplicationFailing = 209,
  ApplicationFailed = 210,
  ApplicationResuming = 211,
  HeldByQueue = 213,
  FreedByQueue = 214,
  HeldByLimit = 215,
  FreedByLimit = 216,
  NodeDecommissioned = 300,
  NodeSchedulable = 302,
  NodeAllocation = 303,
  NodeCapacity = 304,
  NodeReservation = 306,
  QueueDynamic = 401,
  QueueType = 402,
  QueueMax = 403,
  QueueGuaranteed = 404,
  QueueApplication = 405,
  QueuePreemption = 407,
  AllocationCancelled = 500,
  AllocationPreempted = 501,
  AllocationTimedOut = 502,
  AllocationReplaced = 503,
  AllocationNodeRemoved = 504,
  UserLimit = 600,
  GroupLimit = 601,
  GroupLink = 602,
  UserUsage = 603,
  GroupUsage = 604,
};

struct PreemptionNote {
  std::string victim_application;
  std::string for_application;  // Empty if it is for a lowered quota.
  std::string for_namespace;    // Likewise.
  Instant for_created;
  std::string why;
  // The message and `why` as the victim's namespace is told them: of another namespace they name only the queue.
  std::string victims_message;
  std::string victims_why;
};

struct Record {
  RecordType type = RecordType::Request;
  RecordChange change = RecordChange::None;
  RecordDetail detail = RecordDetail::None;
  SharedText object;
  SharedText reference;
  std::shared_ptr<const ResourceMap> resources;  // May be null.
  SharedText message;
  Instant at;

  // Not in YuniKorn's form. Each may be missing.
  SharedText namespace_name;    // Of the application, in a record that is about one and names no pod.
  Instant created;              // Of that pod, or of that application's first.
  SharedText pod_name;          // "namespace/name", of the pod that a UID above stands for.
  SharedText application;       // The ID of the one that the record is about, or that its pod belongs to.
  SharedText queue;             // That application's.
  SharedText node;              // The one that the pod is on, or leaves.
  SharedText readable_message;  // For people, in place of `message`, where the two differ.
  std::shared_ptr<const PreemptionNote> preemption;
};

}  // namespace alicorn
