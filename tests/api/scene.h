#pragma once

#include <gmock/gmock.h>

#include <boost/json/value.hpp>
#include <string>
#include <vector>

#include "api/routes.h"
#include "http/message.h"
#include "model/view.h"

namespace alicorn::api {

// Two nodes. In root.etl the application `job` of ann runs one pod and waits for another; a static pod runs beside it.
// The queue root.etl.a/b is a dynamic one, and the partition `spare` is idle.
ClusterView sample_view();

// Fixes the view that the routes see, and reads their replies whole.
class Scene : public testing::Test {
 protected:
  EngineAccess engine() const;
  http::Response send(const http::Request& request) const;
  // "P" at the start of a path stands for the default partition's.
  http::Response call(const std::string& path) const;
  // The body of a reply that must be 200.
  boost::json::value get(const std::string& path) const;
  // "404 Queue not found"
  std::string refusal(const std::string& path) const;

  ClusterView view_ = sample_view();
  std::vector<std::string> audit_;
  usage::Reading usage_;
  mutable EventLog events_;
  History history_;
  Metrics metrics_;
};

boost::json::value parsed(const std::string& text);

}  // namespace alicorn::api
