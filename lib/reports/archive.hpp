#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace mergebot::reports {

struct ArchiveLimits {
  std::int64_t entries = 20'000;
  std::size_t file_bytes = std::size_t{64} << 20U;
  std::size_t total_bytes = std::size_t{512} << 20U;
};

using FileVisitor = std::function<void(const std::string& name, std::string content)>;

/// Unpacks, in memory and one at a time, the files of a zip archive whose names end in `suffix` in any letter case.
/// Throws InputError if it is damaged or past a limit. The sizes that it claims are not trusted.
void for_each_file(std::string_view zip, std::string_view suffix, const ArchiveLimits& limits,
                   const FileVisitor& visit);

}  // namespace mergebot::reports
