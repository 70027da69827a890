find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_custom_target(unit_tests)

# Has ctest run the GoogleTest program <name>_test.
function(alicorn_test name)
  # The components are what must be tested as they ship. Optimising the assertions too would only take time.
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  add_dependencies(unit_tests ${name}_test)
endfunction()

# One program for each folder of tests, linked with the component of the same name.
foreach(name IN ITEMS base json config model cel constraints engine codec kube http usage api certificates access webhook sim
                      plan daemon cli)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cc")
  if(NOT sources)
    continue()
  endif()
  add_executable(${name}_test)
  alicorn_sources(${name}_test "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  target_include_directories(${name}_test PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_definitions(${name}_test PRIVATE ALICORN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE alicorn_${name} GTest::gmock_main rapidcheck simdjson::simdjson
                                             Boost::json)
  alicorn_test(${name})
endforeach()

# Without its definitions spdlog's headers would compile a second, private registry of loggers.
target_link_libraries(daemon_test PRIVATE spdlog::spdlog)
target_link_libraries(webhook_test PRIVATE spdlog::spdlog)
target_link_libraries(certificates_test PRIVATE OpenSSL::Crypto)

add_subdirectory(fuzz)

# A cluster for the engine to run against, the laws that it is held to, and random runs. See docs/testing.md.
add_library(harness STATIC)
alicorn_sources(harness "${CMAKE_CURRENT_SOURCE_DIR}/harness")
target_include_directories(harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(harness PUBLIC alicorn_engine PRIVATE PkgConfig::re2)
target_link_libraries(engine_test PRIVATE harness)

# A program of its own, since it replaces operator new.
add_executable(growth_test)
alicorn_sources(growth_test "${CMAKE_CURRENT_SOURCE_DIR}/growth")
target_compile_definitions(growth_test PRIVATE ALICORN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(growth_test PRIVATE harness alicorn_codec GTest::gtest_main simdjson::simdjson Boost::json)
alicorn_test(growth)

add_executable(soak)
alicorn_sources(soak "${CMAKE_CURRENT_SOURCE_DIR}/soak")
target_link_libraries(soak PRIVATE harness CLI11::CLI11)
add_test(NAME soak COMMAND soak --from 0 --seeds 200)
add_dependencies(unit_tests soak)
