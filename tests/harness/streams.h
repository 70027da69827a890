#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "model/facts.h"

// Facts travel in streams: one for each watch, one for the queue file and one for answers. A stream keeps its own
// order, and may run ahead of another or behind it.
namespace alicorn::test {

inline constexpr std::string_view kAnswerStream = "answers";

std::string_view stream_of(Source source);
// Empty for what the scheduler's own process tells the engine, which is never late.
std::string_view stream_of(const Fact& fact);
Source source_of_stream(std::string_view stream);

// Takes out one batch. The streams that `order` names come first, and "pods=2" leaves all but two of that one behind.
std::vector<Fact> take_batch(std::deque<Fact>& unheard, const std::vector<std::string>& order);

}  // namespace alicorn::test
