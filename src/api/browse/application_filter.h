#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/browse/browse_request.h"

namespace alicorn::api::browse {

// The applications that a request for their list asks for.
class ApplicationFilter {
 public:
  explicit ApplicationFilter(BrowseRequest& request);

  bool admits(const ApplicationRow& application) const;
  std::optional<Cause> cause() const { return cause_; }

 private:
  bool has_status(const ApplicationRow& application) const;
  bool has_owner(const ApplicationRow& application) const;
  bool is_found(const ApplicationRow& application) const;

  const ClusterView& view_;
  const Search& search_;
  std::string_view status_;
  bool only_pod_groups_;
  std::string queue_;
  std::string_view user_;
  std::string_view group_;
  std::optional<Cause> cause_;
  std::optional<Outcome> outcome_;
};

}  // namespace alicorn::api::browse
