#include "cel/loop_result.h"

#include <memory>
#include <utility>

#include "cel/library/libraries.h"
#include "cel/members.h"

namespace alicorn::cel {

void LoopResult::add(const Value& first, const Value& body) {
  if (form_ == Form::All || form_ == Form::Exists) {
    if (!body.is(Kind::Bool)) {
      if (!result_) result_ = wrong_kind(Kind::Bool, body);
    } else if (body.as_bool() == (form_ == Form::Exists)) {
      decide(body);
    }
  } else if (body.is_error()) {
    decide(body);
  } else if (form_ == Form::ExistsOne || form_ == Form::Filter) {
    add_condition(first, body);
  } else if (form_ == Form::TransformList) {
    items_.push_back(body);
  } else if (form_ == Form::SortBy) {
    items_.push_back(first);
    sort_keys_.push_back(body);
  } else if (form_ == Form::TransformMap) {
    add_entry(first, body);
  } else if (body.is(Kind::Map)) {
    for (const auto& [key, value] : body.map().entries) add_entry(key, value);
  } else {
    decide(wrong_kind(Kind::Map, body));
  }
}

Value LoopResult::finish() && {
  if (result_) return *result_;
  switch (form_) {
    case Form::All:
    case Form::Exists: return Value::of_bool(form_ == Form::All);
    case Form::ExistsOne: return Value::of_bool(items_.size() == 1);
    case Form::SortBy: return sorted_by(items_, sort_keys_, budget_);
    case Form::TransformMap:
    case Form::TransformMapEntry: return Value::of_map(std::make_shared<Map>(std::move(map_)));
    default: return Value::of_list(std::move(items_));
  }
}

void LoopResult::decide(Value result) {
  decided_ = true;
  result_ = std::move(result);
}

void LoopResult::add_condition(const Value& first, const Value& body) {
  if (!body.is(Kind::Bool)) {
    decide(wrong_kind(Kind::Bool, body));
  } else if (body.as_bool()) {
    items_.push_back(first);
  }
}

void LoopResult::add_entry(const Value& key, const Value& value) {
  if (!budget_.spend(steps_to_find(map_, key))) return;
  if (!map_.put(key, value)) decide(Value::error("two entries have the same key"));
}

}  // namespace alicorn::cel
