#pragma once

#include <string>

#include "harness/setters.h"
#include "harness/test_cluster.h"

// The words of a scenario for devices. Their driver is `test`.
namespace alicorn::test {

// For the kinds deviceclass, slice and resourceclaim. Both return false for any other.
bool put_device_object(TestCluster& cluster, const std::string& kind, const std::string& name, const Words& words);
bool remove_device_object(TestCluster& cluster, const std::string& kind, const std::string& name);

Setters device_setters(PodSpec& pod);

// Requests are joined by "+", and the alternatives of one by "|". Each is "CLASS:COUNT" or "CLASS:all", and then any of
// ":admin", ":tolerate", ":memory@N", ":model@NAME", ":cel@EXPRESSION", ":same@ATTRIBUTE" and ":distinct@ATTRIBUTE".
DeviceRequests device_requests_of(const std::string& text);

// What a scenario calls a claim: its name, or that of the pod that it was made for.
std::string label_of_claim(const std::string& key);

}  // namespace alicorn::test
