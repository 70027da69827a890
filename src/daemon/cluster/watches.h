#pragma once

#include <vector>

#include "codec/kinds.h"
#include "config/settings.h"
#include "daemon/cluster/fact_feed.h"
#include "kube/list_watch.h"

namespace alicorn::cluster {

// A collection to follow. The handler of setbacks is left to whoever starts it.
struct Watch {
  kube::Collection collection;
  kube::WatchHandlers handlers;
};

kube::Collection collection_of(const codec::Kind& kind);

// Everything that the engine hears of from the cluster. No object is kept: it infers deletions from complete lists.
std::vector<Watch> watches_for_engine(FactFeed& facts, const Settings& settings);

}  // namespace alicorn::cluster
