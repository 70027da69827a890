add_executable(bind_only bind_only.cpp)
target_link_libraries(bind_only PRIVATE CURL::libcurl simdjson::simdjson)

add_executable(dump_load dump_load.cpp)
target_link_libraries(dump_load PRIVATE alicorn_daemon CLI11::CLI11 CURL::libcurl)

if(ALICORN_TESTS)
  find_package(benchmark REQUIRED)
  add_executable(alicorn-bench)
  alicorn_sources(alicorn-bench "${CMAKE_CURRENT_SOURCE_DIR}/engine")
  target_link_libraries(alicorn-bench PRIVATE alicorn_engine alicorn_api benchmark::benchmark_main)
  set_target_properties(alicorn-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
