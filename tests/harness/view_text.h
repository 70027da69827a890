#pragma once

#include <functional>
#include <string>

#include "model/record.h"
#include "model/view.h"

// What a scenario's `show` prints.
namespace alicorn::test {

std::string describe_record(const Record& record);

// Gives the name and the text of each row of that kind: queues, apps, nodes, waits, pods or usage.
void describe_each(const std::string& kind, const ClusterView& view,
                   const std::function<void(const std::string&, std::string)>& add);

}  // namespace alicorn::test
