add_executable(bind_only bind_only.cpp)
target_link_libraries(bind_only PRIVATE CURL::libcurl simdjson::simdjson)

add_library(bench_daemon STATIC)
alicorn_sources(bench_daemon "${CMAKE_CURRENT_SOURCE_DIR}/daemon")
target_link_libraries(bench_daemon PUBLIC alicorn_daemon CLI11::CLI11 PRIVATE CURL::libcurl)

add_executable(dump_load dump_load.cpp)
target_link_libraries(dump_load PRIVATE bench_daemon)

add_executable(large_cluster large_cluster.cpp)
target_link_libraries(large_cluster PRIVATE bench_daemon)

if(ALICORN_TESTS)
  find_package(benchmark REQUIRED)
  add_executable(alicorn-bench)
  alicorn_sources(alicorn-bench "${CMAKE_CURRENT_SOURCE_DIR}/engine")
  target_link_libraries(alicorn-bench PRIVATE alicorn_sim alicorn_api benchmark::benchmark_main)
  set_target_properties(alicorn-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
