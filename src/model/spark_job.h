#pragma once

#include <optional>
#include <string>

#include "model/application_state.h"

namespace alicorn {

// A SparkApplication of the Spark operator. It never creates an application: it can only end one that pods created.
struct SparkJobSpec {
  std::string namespace_name;
  std::string name;
  std::string run;                          // status.sparkApplicationId: the label spark-app-selector of its pods.
  std::optional<ApplicationState> verdict;  // Completed or Failed, once no further run can follow.
};

}  // namespace alicorn
