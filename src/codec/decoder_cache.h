#pragma once

#include "codec/gang_reader.h"
#include "model/spec_sharing.h"

namespace alicorn::codec {

// What a decoder remembers of earlier pods, so that later ones can share their memory. Not thread-safe.
struct DecoderCache {
  SpecSharing parts;
  GangReader gangs;
};

}  // namespace alicorn::codec
