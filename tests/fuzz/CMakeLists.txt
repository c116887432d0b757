# libFuzzer comes with clang, so these are built only by the preset "fuzz".
if(MERGEBOT_SANITIZE MATCHES fuzzer)
  add_executable(fuzz fuzz.cpp)
  target_link_libraries(fuzz PRIVATE mergebot::config mergebot::gitea mergebot::github mergebot::reports nlohmann_json::nlohmann_json)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT EXCLUDE_FROM_ALL fuzz.cpp)
  target_link_libraries(fuzz PRIVATE mergebot::config mergebot::gitea mergebot::github mergebot::reports nlohmann_json::nlohmann_json)
endif()
