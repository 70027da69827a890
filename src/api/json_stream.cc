#include "api/json_stream.h"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace alicorn::api {
namespace {

JsonStream stream_text(std::string text) {
  return [text = std::move(text)](std::string& out) {
    out += text;
    return false;
  };
}

JsonStream one_after_another(std::vector<JsonStream> parts) {
  return [parts = std::move(parts), next = std::size_t{0}](std::string& out) mutable {
    if (!parts[next](out)) ++next;
    return next < parts.size();
  };
}

struct Brackets {
  char open;
  char close;
};

JsonStream stream_between(Brackets brackets, std::size_t size, std::function<JsonStream(std::size_t)> item) {
  if (size == 0) return stream_text({brackets.open, brackets.close});
  return [brackets, size, item = std::move(item), next = std::size_t{0},
          current = JsonStream()](std::string& out) mutable {
    if (!current) {
      out += next == 0 ? brackets.open : ',';
      current = item(next++);
    }
    if (current(out)) return true;
    current = nullptr;
    if (next == size) out += brackets.close;
    return next < size;
  };
}

}  // namespace

JsonStream stream_value(json::value value) {
  return [value = std::move(value)](std::string& out) {
    append_json(value, out);
    return false;
  };
}

JsonStream stream_list(std::size_t size, std::function<JsonStream(std::size_t)> item) {
  return stream_between({'[', ']'}, size, std::move(item));
}

JsonStream stream_map(std::size_t size, std::function<Member(std::size_t)> member) {
  return stream_between({'{', '}'}, size, [member = std::move(member)](std::size_t i) {
    Member next = member(i);
    std::string label;
    append_json(to_json(next.key), label);
    std::vector<JsonStream> parts;
    parts.push_back(stream_text(label + ':'));
    parts.push_back(std::move(next.value));
    return one_after_another(std::move(parts));
  });
}

JsonStream stream_members(std::vector<Member> members) {
  const std::size_t size = members.size();
  return stream_map(size, [members = std::move(members)](std::size_t i) mutable { return std::move(members[i]); });
}

JsonStream stream_object(json::object fields, std::vector<ListField> lists) {
  std::string opening;
  append_json(std::move(fields), opening);
  opening.pop_back();

  std::vector<JsonStream> parts;
  parts.push_back(stream_text(std::move(opening)));
  for (ListField& field : lists) {
    if (field.size == 0) continue;
    parts.push_back(stream_text(fmt::format(",\"{}\":", field.key)));
    parts.push_back(std::move(field.list));
  }
  parts.push_back(stream_text("}"));
  return one_after_another(std::move(parts));
}

http::Response json_response(JsonStream body, http::Status status) {
  return {.status = status,
          .headers = {{"Content-Type", kJsonContentType}},
          .rest = [body = std::move(body)](std::string& out) {
            if (body(out)) return true;
            out += '\n';
            return false;
          }};
}

http::Response json_response(const json::value& body, http::Status status) {
  http::Response response = {.status = status, .headers = {{"Content-Type", kJsonContentType}}};
  append_json(body, response.body);
  response.body += '\n';
  return response;
}

json::object error_json(http::Status status, std::string_view message) {
  Fields error;
  error.always("status_code", std::to_underlying(status)).always("message", message).always("description", message);
  return error.take();
}

http::Response error_response(http::Status status, std::string_view message) {
  return json_response(error_json(status, message), status);
}

}  // namespace alicorn::api
