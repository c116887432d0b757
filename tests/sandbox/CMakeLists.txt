pkg_check_modules(sandbox_zip REQUIRED IMPORTED_TARGET libzip)

mergebot_library(sandbox
  PUBLIC mergebot::core mergebot::http
  PRIVATE mergebot::process fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::re2 PkgConfig::sandbox_zip)
target_include_directories(mergebot_sandbox PUBLIC ${PROJECT_SOURCE_DIR}/tests)
