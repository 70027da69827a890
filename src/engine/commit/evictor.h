#pragma once

#include <cstddef>
#include <string>

#include "engine/commit/write_log.h"
#include "engine/state/state.h"
#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::engine {

// Deletes victims and placeholders. What to write is decided only when the write can be sent, so a pod that has been
// spared meanwhile is left alone.
class Evictor {
 public:
  static constexpr std::size_t kWindow = 128;

  Evictor(State& state, WriteIds& ids, Effects& out) : state_(state), log_(ids, kWindow), out_(out) {}

  // For a pod that the state has marked for deletion. The message is for the owner of a victim.
  void start(Pod& pod, std::string message = {});
  // A placeholder that is not wanted, or a member of a broken gang. Only the member needs a message.
  void release(Pod& pod, std::string message = {});
  void forget(const Pod& pod) { log_.forget(pod); }

  bool awaits(WriteId id) const { return log_.awaits(id); }
  void write_ended(const WriteEnded& fact);

  void send_due();
  Instant next_due() const { return log_.next_due(); }

 private:
  void send(Pod& pod);
  void wake_co_victims(const Pod& victim);

  State& state_;
  WriteLog log_;
  Effects& out_;
};

}  // namespace alicorn::engine
