cmake_minimum_required(VERSION 3.25)
project(alicorn VERSION 0.1.0 LANGUAGES CXX)

option(ALICORN_TESTS "Build the unit and scenario tests" ON)
option(ALICORN_SMALL_UNITS "Compile each directory by itself, which is slower at first and quicker after an edit" OFF)
set(ALICORN_SANITIZERS "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")
option(ALICORN_FUZZ "Build for libFuzzer, which needs clang" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/components.cmake)

alicorn_component(base PUBLIC absl::inlined_vector absl::flat_hash_map absl::node_hash_map absl::btree absl::strings
                              absl::time fmt::fmt Boost::headers)
alicorn_component(json PUBLIC alicorn_base simdjson::simdjson PRIVATE Boost::json)
alicorn_component(config PUBLIC alicorn_base PRIVATE PkgConfig::yaml PkgConfig::re2 OpenSSL::Crypto ZLIB::ZLIB)
alicorn_component(cel PUBLIC alicorn_base PRIVATE PkgConfig::re2)
alicorn_component(model PUBLIC alicorn_config)
alicorn_component(constraints PUBLIC alicorn_model alicorn_cel)
alicorn_component(engine PUBLIC alicorn_constraints)
alicorn_component(codec PUBLIC alicorn_model PRIVATE alicorn_json Boost::json)
alicorn_component(kube PUBLIC alicorn_base
                       PRIVATE alicorn_config alicorn_json CURL::libcurl Boost::json Threads::Threads)
alicorn_component(http PUBLIC alicorn_base PRIVATE Boost::url OpenSSL::SSL ZLIB::ZLIB spdlog::spdlog Threads::Threads)
alicorn_component(usage PUBLIC alicorn_model PRIVATE alicorn_json Boost::json ZLIB::ZLIB Threads::Threads)
alicorn_component(api PUBLIC alicorn_usage alicorn_http
                      PRIVATE Boost::json PkgConfig::prometheus PkgConfig::re2 PkgConfig::yaml)
target_compile_definitions(alicorn_api PRIVATE ALICORN_VERSION="${PROJECT_VERSION}")
# The OpenAPI file is served from the binary, as a raw string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS docs/openapi.yaml)
file(READ docs/openapi.yaml openapi)
file(CONFIGURE OUTPUT embedded/openapi.inc CONTENT [[R"yaml(@openapi@)yaml"]] @ONLY)
target_include_directories(alicorn_api PRIVATE "${PROJECT_BINARY_DIR}/embedded")
alicorn_component(certificates PUBLIC alicorn_kube alicorn_http PRIVATE Boost::json OpenSSL::Crypto spdlog::spdlog)
alicorn_component(webhook PUBLIC alicorn_codec alicorn_certificates
                          PRIVATE alicorn_json Boost::json spdlog::spdlog)
alicorn_component(sim PUBLIC alicorn_engine PRIVATE alicorn_codec simdjson::simdjson "${CSV_LIBRARY}")
alicorn_component(plan PUBLIC alicorn_engine alicorn_codec
                       PRIVATE alicorn_sim alicorn_json PkgConfig::yaml Boost::json)
include(cmake/web_ui.cmake)
alicorn_component(access PUBLIC alicorn_api alicorn_certificates
                         PRIVATE alicorn_json Boost::json OpenSSL::Crypto spdlog::spdlog)
alicorn_component(daemon PUBLIC alicorn_plan alicorn_access alicorn_web alicorn_sim
                         PRIVATE alicorn_json Boost::json CURL::libcurl PkgConfig::ldap spdlog::spdlog Threads::Threads)
alicorn_component(cli PUBLIC alicorn_daemon alicorn_webhook PRIVATE alicorn_json CLI11::CLI11 Boost::json spdlog::spdlog)
target_compile_definitions(alicorn_cli PRIVATE ALICORN_VERSION="${PROJECT_VERSION}")

add_executable(alicorn src/main.cc)
target_link_libraries(alicorn PRIVATE alicorn_cli)
# Under this name on PATH, it is the plugin `kubectl alicorn`.
add_custom_command(TARGET alicorn POST_BUILD
                   COMMAND "${CMAKE_COMMAND}" -E create_symlink alicorn "$<TARGET_FILE_DIR:alicorn>/kubectl-alicorn")

include(cmake/packaging.cmake)

add_subdirectory(bench EXCLUDE_FROM_ALL)

if(ALICORN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
