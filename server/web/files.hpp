#pragma once

#include <map>
#include <string>
#include <string_view>

namespace mergebot::server::web {

/// The files of templates/ and assets/, and the examples in config/, by paths such as "assets/style.css".
[[nodiscard]] const std::map<std::string, std::string_view>& embedded_files();

/// Changes whenever one of them does.
[[nodiscard]] const std::string& files_version();

}  // namespace mergebot::server::web
