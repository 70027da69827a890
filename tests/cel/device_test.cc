#include <gtest/gtest.h>

#include <utility>

#include "cel/evaluation.h"

namespace alicorn::cel {
namespace {

TEST(CelDevice, Fields) {
  expect_true({
      "device.driver == 'gpu.example.com' && !device.allowMultipleAllocations",
      "cel.bind(gpu, device.attributes['gpu.example.com'], gpu.model == 'A100' && gpu.cores == 108)",
      "device.attributes['gpu.example.com'].shared",
      "device.attributes['pci.example.com'].root == 'pci0' && size(device.attributes) == 2",
      "device.capacity['gpu.example.com'].memory == quantity('40960Mi')",
  });
  expect_errors({
      {"device.attributes['gpu.example.com'].cores", "expected bool, found int"},
      {"device.attributes['gpu.example.com'].size == 1", R"(no such key: "size")"},
  });
}

TEST(CelDevice, AnUnknownDomainIsEmptyButNotListed) {
  expect_true({
      "device.attributes['other'] == {} && size(device.capacity['other']) == 0",
      "has(device.attributes.other) && device.attributes[?'other'].hasValue()",
      "'pci.example.com' in device.attributes",
  });
  expect_false({
      "'other' in device.attributes",
      "has(device.attributes['other'].model)",
  });
  expect_errors({{"device.attributes['other'].model == ''", R"(no such key: "model")"}});
}

TEST(CelDevice, AVersionIsNoString) {
  expect_true({
      "device.attributes['gpu.example.com'].firmware == semver('8.1.2-rc.1')",
      "device.attributes['gpu.example.com'].firmware != '8.1.2-rc.1+b5'",
  });
  expect_false({"'8.1.2-rc.1+b5' == device.attributes['gpu.example.com'].firmware"});
  expect_errors({{"device.attributes['gpu.example.com'].firmware == '8.1.2'", "does not take (semver, string)"}});
}

TEST(CelDevice, OnlyReadingABadAttributeIsAnError) {
  Device device("nic", true);
  device.add_attribute("nic", "ports", std::monostate());
  device.add_attribute("nic", "firmware", Version{"8.0"});
  device.add_capacity("nic", "speed", "fast");
  const Device moved = std::move(device);
  EXPECT_EQ(outcome("device.allowMultipleAllocations && 'ports' in device.attributes.nic", moved), "true");
  EXPECT_EQ(outcome("device.attributes.nic.ports != 1", moved), "error: the attribute \"ports\" has an unknown type");
  EXPECT_EQ(outcome("device.attributes.nic.?firmware.hasValue()", moved), "error: \"8.0\" is not a semantic version");
  EXPECT_EQ(outcome("sign(device.capacity.nic.speed) == 1", moved), "error: \"fast\" is not a quantity");
}

TEST(CelDevice, AMapIsWalkedInTheOrderOfItsKeys) {
  EXPECT_EQ(outcome("device.attributes['gpu.example.com'].map(name, name).join() == 'coresfirmwaremodelshared'"),
            "true");
}

}  // namespace
}  // namespace alicorn::cel
