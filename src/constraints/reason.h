#pragma once

#include <cstdint>
#include <string_view>

namespace alicorn::constraints {

// Why a node refuses a pod, resources apart. It becomes text only when someone reads it.
enum class Reason : std::uint8_t { Cordoned, Taint, NodeAffinity };

// In kube-scheduler's words, which operators know.
std::string_view text_of(Reason reason);

}  // namespace alicorn::constraints
