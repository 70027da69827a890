# Gives a target every source below a folder, compiled as one unit: parsing the same headers, and instantiating the same
# templates, once per file would cost several times more than the code itself.
function(alicorn_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    set(directory "${folder}")
    if(ALICORN_SMALL_UNITS)
      cmake_path(GET source PARENT_PATH directory)
    endif()
    cmake_path(GET directory FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# Makes the library alicorn_<name> of src/<name>. Further arguments go to target_link_libraries.
function(alicorn_component name)
  add_library(alicorn_${name} STATIC)
  alicorn_sources(alicorn_${name} "${PROJECT_SOURCE_DIR}/src/${name}")
  target_include_directories(alicorn_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(alicorn_${name} ${ARGN})
endfunction()
