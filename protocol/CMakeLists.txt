# What the daemon, its workers and the command line agree on.
scevd_sources(protocol_sources .)
add_library(scevd_protocol STATIC ${protocol_sources})
find_library(URIPARSER_LIBRARY uriparser REQUIRED)
target_link_libraries(scevd_protocol PUBLIC nlohmann_json::nlohmann_json
                                     PRIVATE ${URIPARSER_LIBRARY})
find_package(ZLIB REQUIRED)
target_link_libraries(scevd_protocol PRIVATE ZLIB::ZLIB)
