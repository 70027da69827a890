#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/error_response.h"
#include "api/json.h"
#include "http/message.h"

// JSON that is written piece by piece as the client reads, so that a reply of any size takes little memory.
namespace alicorn::api {

using JsonStream = http::BodyStream;

JsonStream stream_value(json::value value);

// Builds each item only when the stream reaches it.
JsonStream stream_list(std::size_t size, std::function<JsonStream(std::size_t)> item);

template <typename Row, typename MakeItem>
JsonStream stream_each(std::vector<Row> rows, MakeItem item) {
  const std::size_t size = rows.size();
  return stream_list(size, [rows = std::move(rows), item = std::move(item)](std::size_t i) { return item(rows[i]); });
}

struct Member {
  std::string key;
  JsonStream value;
};

// Streams an object whose members are built one at a time.
JsonStream stream_map(std::size_t size, std::function<Member(std::size_t)> member);
JsonStream stream_members(std::vector<Member> members);

struct ListField {
  std::string_view key;
  std::size_t size = 0;
  JsonStream list;
};

// Streams an object of `fields`, which must not be empty, followed by each of the lists that has items.
JsonStream stream_object(json::object fields, std::vector<ListField> lists);

// The reply's body is the JSON and a newline.
http::Response json_response(JsonStream body, http::Status status = http::Status::Ok);
http::Response json_response(const json::value& body, http::Status status = http::Status::Ok);
json::object error_json(http::Status status, std::string_view message);

constexpr const char* kJsonContentType = "application/json; charset=UTF-8";

}  // namespace alicorn::api
