# The program is cli/; the rest is a library, which tests link too.
mergebot_sources(library_sources)
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM library_sources ${program_sources})

add_library(mergebot_server STATIC ${library_sources})
add_library(mergebot::server ALIAS mergebot_server)
target_include_directories(mergebot_server PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(mergebot_server
  PUBLIC Boost::headers mergebot::config mergebot::engine mergebot::http mergebot::policy mergebot::rest mergebot::store
  PRIVATE mergebot::git mergebot::gitea mergebot::github OpenSSL::Crypto PkgConfig::re2 spdlog::spdlog)
include(web/Files.cmake)

add_executable(mergebot ${program_sources})
target_link_libraries(mergebot PRIVATE mergebot::server CLI11::CLI11 spdlog::spdlog)
target_compile_definitions(mergebot PRIVATE MERGEBOT_VERSION="${PROJECT_VERSION}")
set_target_properties(mergebot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
