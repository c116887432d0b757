file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench_service ${sources})
target_link_libraries(bench_service
  PRIVATE mergebot_daemons mergebot::sandbox mergebot::process mergebot::server mergebot::store fmt::fmt
          nlohmann_json::nlohmann_json spdlog::spdlog)
set_target_properties(bench_service PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(bench_service mergebot)
