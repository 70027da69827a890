#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "model/effects.h"

// Effects to requests for the API server.
namespace alicorn::codec {

struct ApiWrite {
  std::string_view method;  // This and the content type are literals.
  std::string path;
  std::string_view content_type;
  std::string body;
};

// What the sender of an event adds to it.
struct EventDelivery {
  std::string_view instance;  // Tells this process from other replicas: its pod's or host's name.
  std::uint64_t serial = 0;   // Never the same twice in one process. It keeps the event's name unique.
  std::uint32_t count = 1;    // How many like events this one stands for.
};

ApiWrite encode(const Bind& bind);
ApiWrite encode(const CreatePlaceholder& create, const PlaceholderSettings& settings);
ApiWrite encode(const MarkVictim& mark);
ApiWrite encode(const DeletePod& deletion);
ApiWrite encode(const SetWaitingCondition& update);
ApiWrite encode(const FailPod& failure);
ApiWrite encode(const ReserveVolume& reservation);
ApiWrite encode(const SelectNode& selection);
ApiWrite encode(const PostEvent& event, const EventDelivery& delivery);

}  // namespace alicorn::codec
