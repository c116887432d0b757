#include "server/web/files.hpp"

#include "server/secrets.hpp"

namespace mergebot::server::web {

const std::map<std::string, std::string_view>& embedded_files() {
  static const std::map<std::string, std::string_view> files{
#include "web_files.inc"
  };
  return files;
}

const std::string& files_version() {
  static const std::string version = [] {
    std::string all;
    for (const auto& [name, text] : embedded_files()) all += text;
    return digest_of(all).substr(0, 12);
  }();
  return version;
}

}  // namespace mergebot::server::web
