#include "api/event_json.h"

#include <utility>

#include "model/record_words.h"

namespace alicorn::api {

json::object event_json(RecordId id, const Record& record) {
  Fields fields;
  fields.always("id", id)
      .always("at", rfc3339(record.at))
      .always("level", kLevelNames.at(std::to_underlying(level_of(record))))
      .always("kind", kind_of_object(record))
      .always("name", name_of_object(record))
      .always("text", text_of(record))
      .unless_empty("application", record.application.view());
  if (record.resources) fields.unless_empty("resources", *record.resources);
  return fields.take();
}

}  // namespace alicorn::api
