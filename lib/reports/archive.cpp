#include "reports/archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <array>
#include <memory>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace mergebot::reports {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> error_owner(&error, zip_error_fini);
  auto* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error), zip_discard);
  if (!archive) {
    zip_source_free(source);
    throw InputError(fmt::format("it is not a readable zip file ({})", zip_error_strerror(&error)));
  }
  return archive;
}

std::string unpack_entry(zip_t* archive, zip_uint64_t index, const std::string& name, std::size_t max_bytes) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0), zip_fclose);
  if (!file) throw InputError(fmt::format("{} cannot be unpacked ({})", name, zip_strerror(archive)));
  std::string content;
  std::array<char, 65536> piece{};
  while (const auto size = zip_fread(file.get(), piece.data(), piece.size())) {
    if (size < 0) throw InputError(fmt::format("{} is damaged ({})", name, zip_file_strerror(file.get())));
    if (content.size() + static_cast<std::size_t>(size) > max_bytes) {
      throw InputError(fmt::format("{} is larger than the limit of {} bytes", name, max_bytes));
    }
    content.append(piece.data(), static_cast<std::size_t>(size));
  }
  return content;
}

}  // namespace

void for_each_file(std::string_view zip, std::string_view suffix, const ArchiveLimits& limits,
                   const FileVisitor& visit) {
  const auto archive = open_archive(zip);
  const auto entries = zip_get_num_entries(archive.get(), 0);
  if (entries > limits.entries)
    throw InputError(fmt::format("it holds more than the limit of {} files", limits.entries));

  std::size_t total = 0;
  for (zip_uint64_t index = 0; index < static_cast<zip_uint64_t>(entries); ++index) {
    const char* path = zip_get_name(archive.get(), index, 0);
    if (path == nullptr) throw InputError(fmt::format("a file's name is damaged ({})", zip_strerror(archive.get())));
    if (!lower(path).ends_with(suffix)) continue;
    const auto name = shorten(one_line(path), 150);
    auto content = unpack_entry(archive.get(), index, name, limits.file_bytes);
    total += content.size();
    if (total > limits.total_bytes) {
      throw InputError(fmt::format("it unpacks to more than the limit of {} bytes", limits.total_bytes));
    }
    visit(name, std::move(content));
  }
}

}  // namespace mergebot::reports
