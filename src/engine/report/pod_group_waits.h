#pragma once

#include <string>
#include <vector>

#include "engine/state/application.h"
#include "model/explanation.h"

// Puts into words what keeps the members of a gang waiting, where single pods have no such cause.
namespace alicorn::engine {

// For a member that is not among those to be placed now.
std::string describe_pod_group(const PodGroup& group);
std::vector<std::string> remedies_for_pod_group(const PodGroup& group);

std::string describe_domain(const DomainInTheWay& domain);
std::vector<std::string> remedies_for_domain(const DomainInTheWay& domain);

}  // namespace alicorn::engine
