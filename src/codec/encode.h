#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "model/effects.h"

// Encodes effects as requests to the API server.
namespace alicorn::codec {

struct ApiWrite {
  std::string_view method;  // The method and the content type point to string literals.
  std::string path;
  std::string_view content_type;
  std::string body;
};

// What the sender of an event adds to it.
struct EventDelivery {
  std::string_view instance;  // The pod's or host's name, which tells this process from other replicas.
  std::uint64_t serial = 0;   // Unique within the process, which keeps the event's name unique.
  std::uint32_t count = 1;    // How many equal events this one stands for.
};

ApiWrite encode(const Bind& bind);
ApiWrite encode(const CreatePlaceholder& create, const PlaceholderSettings& settings);
ApiWrite encode(const MarkVictim& mark);
ApiWrite encode(const DeletePod& deletion);
ApiWrite encode(const SetWaitingCondition& update);
ApiWrite encode(const FailPod& failure);
ApiWrite encode(const ReserveVolume& reservation);
ApiWrite encode(const SelectNode& selection);
ApiWrite encode(const ProtectClaim& protection);
ApiWrite encode(const SetClaimStatus& update);
ApiWrite encode(const CreateExtendedClaim& create);
ApiWrite encode(const DeleteExtendedClaim& deletion);
ApiWrite encode(const NameExtendedClaim& naming);
ApiWrite encode(const SetGroupPhase& update);
ApiWrite encode(const PostEvent& event, const EventDelivery& delivery);

}  // namespace alicorn::codec
