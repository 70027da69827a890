#include "web/pages.h"

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>

// The assembler includes each file, which spares the compiler a literal of a megabyte.
// NOLINTBEGIN(modernize-avoid-c-arrays, readability-identifier-naming, bugprone-macro-parentheses)
#define ALICORN_EMBED(symbol, file)                                                                                    \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" ALICORN_UI_FOLDER "/" file "\"\n" #symbol "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char symbol[], symbol##_end[]

ALICORN_EMBED(alicorn_ui_page, "index.html");
ALICORN_EMBED(alicorn_ui_script, "app.js");
ALICORN_EMBED(alicorn_ui_editor, "editor.js");
ALICORN_EMBED(alicorn_ui_style, "app.css");
ALICORN_EMBED(alicorn_ui_icon, "icon.svg");
// NOLINTEND(modernize-avoid-c-arrays, readability-identifier-naming, bugprone-macro-parentheses)

namespace alicorn::web {
namespace {

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

Page page_of(const char* path, const char* type, std::string_view text) {
  const std::string tag = fmt::format("W/\"{:x}\"", std::hash<std::string_view>()(text));
  return {.path = path,
          .headers = {{"Content-Type", fmt::format("{}; charset=utf-8", type)},
                      {"Content-Security-Policy", kContentPolicy},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Referrer-Policy", "no-referrer"},
                      {"Cache-Control", "no-cache"},
                      {"ETag", tag}},
          .answer = [text, tag](const http::Request& request) -> http::Response {
            if (request.header("If-None-Match").contains(tag)) return {.status = http::Status::NotModified};
            return {.body = std::string(text)};
          }};
}

}  // namespace

std::vector<Page> pages() {
  return {page_of("/", "text/html", {alicorn_ui_page, alicorn_ui_page_end}),
          page_of("/app.js", "text/javascript", {alicorn_ui_script, alicorn_ui_script_end}),
          page_of("/editor.js", "text/javascript", {alicorn_ui_editor, alicorn_ui_editor_end}),
          page_of("/app.css", "text/css", {alicorn_ui_style, alicorn_ui_style_end}),
          page_of("/icon.svg", "image/svg+xml", {alicorn_ui_icon, alicorn_ui_icon_end})};
}

}  // namespace alicorn::web
