add_executable(bind_only bind_only.cpp)
target_link_libraries(bind_only PRIVATE CURL::libcurl simdjson::simdjson)
