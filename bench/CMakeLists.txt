add_executable(bind_only bind_only.cpp)
target_link_libraries(bind_only PRIVATE CURL::libcurl simdjson::simdjson)

add_executable(dump_load dump_load.cpp)
target_link_libraries(dump_load PRIVATE alicorn_daemon CLI11::CLI11 CURL::libcurl)
