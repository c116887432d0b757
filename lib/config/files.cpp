#include "config/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "config/documents.hpp"

namespace mergebot::config {
namespace {

[[noreturn]] void fail_on_file(std::string_view verb, const std::string& name, int number) {
  throw InputError(fmt::format("cannot {} {}: {}", verb, one_line(name), std::generic_category().message(number)));
}

/// RapidJSON's own buffer does arithmetic on a null pointer.
struct DecodedText {
  std::string text;
  void Put(char byte) { text += byte; }  // NOLINT(readability-identifier-naming): RapidJSON's name
};

}  // namespace

void write_privately(const std::filesystem::path& file, const std::string& text) {
  const std::string draft = file.string() + ".new";
  unlink(draft.c_str());
  const Descriptor output(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!output) fail_on_file("create", file, errno);
  errno = ENOSPC;  // a short write sets none
  const bool done = write(output.get(), text.data(), text.size()) == std::ssize(text) && fsync(output.get()) == 0 &&
                    rename(draft.c_str(), file.c_str()) == 0;
  const int failure = errno;
  if (!done) {
    unlink(draft.c_str());
    fail_on_file("write", file, failure);
  }
  if (const Descriptor folder{open(absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC)}) fsync(folder.get());
}

std::string decode_text(std::string_view bytes) {
  rapidjson::MemoryStream raw(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(raw);
  DecodedText output;
  while (input.Peek() != 0 || raw.Tell() < bytes.size()) {
    if (rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output)) continue;
    const auto line = std::ranges::count(output.text, '\n') + 1;
    throw InputError(fmt::format("line {}: this is neither UTF-8 nor UTF-16; save the file as UTF-8", line));
  }
  return replace_all(replace_all(replace_all(output.text, "\uFEFF", ""), "\r\n", "\n"), "\r", "\n");
}

std::string read_bytes(std::istream& input, const std::string& name) {
  std::string bytes;
  std::array<char, 4096> piece{};
  while (input.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), input.gcount());
    if (bytes.size() > max_document_bytes) {
      throw InputError(fmt::format("{} is larger than {} bytes", one_line(name), max_document_bytes));
    }
  }
  if (input.bad()) fail_on_file("read", name, errno);
  return bytes;
}

std::string read_bytes(const std::filesystem::path& file) {
  std::ifstream input(file, std::ios::binary);
  if (!input) fail_on_file("read", file, errno);
  return read_bytes(input, file);
}

std::string read_secret(const std::filesystem::path& file) {
  const std::string bytes = read_bytes(file);
  try {
    std::string secret(trim(decode_text(bytes)));
    if (secret.empty()) throw InputError("the file is empty");
    return secret;
  } catch (const InputError& error) {
    throw InputError(one_line(file.string()) + ": " + error.what());
  }
}

std::string random_secret() {
  std::array<unsigned char, 32> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string read_or_generate_secret(const std::filesystem::path& file) {
  std::error_code ignored;
  if (symlink_status(file, ignored).type() == std::filesystem::file_type::not_found) {
    write_privately(file, random_secret() + "\n");
  }
  return read_secret(file);
}

}  // namespace mergebot::config
