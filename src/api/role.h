#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace alicorn::api {

// What one replica does. Only a leader writes, and without an election a replica leads unless it yields to YuniKorn.
enum class Role : std::uint8_t { Leader, Standby, Yielding, Shadow };

inline constexpr std::array kRoles = {Role::Leader, Role::Standby, Role::Yielding, Role::Shadow};

constexpr std::string_view name_of(Role role) {
  return std::array{"leader", "standby", "yielding", "shadow"}.at(std::to_underlying(role));
}

}  // namespace alicorn::api
