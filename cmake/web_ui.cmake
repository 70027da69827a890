# Builds ui/ with npm, and makes the library alicorn_web, which has the result in it.

find_program(NPM npm REQUIRED)
set(ui_source "${PROJECT_SOURCE_DIR}/ui")
set(ui_folder "${PROJECT_BINARY_DIR}/ui")
set(ui_installed "${ui_source}/node_modules/.package-lock.json")
file(GLOB_RECURSE ui_inputs CONFIGURE_DEPENDS "${ui_source}/src/*" "${ui_source}/public/*")
file(GLOB ui_settings LIST_DIRECTORIES false "${ui_source}/*")
list(FILTER ui_inputs EXCLUDE REGEX "[.]gen[.]ts$")
set(ui_files index.html app.js editor.js app.css icon.svg)
list(TRANSFORM ui_files PREPEND "${ui_folder}/")

# A new build folder runs every command once, but the packages are shared with the other folders, which may be in use.
add_custom_command(OUTPUT "${ui_installed}"
                   COMMAND test "${ui_installed}" -nt package-lock.json || "${NPM}" ci --no-audit --no-fund --loglevel=error
                   DEPENDS "${ui_source}/package-lock.json" WORKING_DIRECTORY "${ui_source}"
                   COMMENT "Installing the web UI's packages")
add_custom_command(OUTPUT ${ui_files} COMMAND "${NPM}" run --silent build -- --outDir "${ui_folder}"
                   DEPENDS "${ui_installed}" ${ui_inputs} ${ui_settings} WORKING_DIRECTORY "${ui_source}"
                   COMMENT "Building the web UI")

add_library(alicorn_web STATIC src/web/pages.cc)
target_link_libraries(alicorn_web PUBLIC alicorn_http)
target_compile_definitions(alicorn_web PRIVATE ALICORN_UI_FOLDER="${ui_folder}")
set_source_files_properties(src/web/pages.cc PROPERTIES OBJECT_DEPENDS "${ui_files}")
# ccache does not see what the assembler includes.
set_target_properties(alicorn_web PROPERTIES CXX_COMPILER_LAUNCHER "")
