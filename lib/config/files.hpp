#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

/// Small files on this host. Each function throws InputError, naming the file and the cause.
namespace mergebot::config {

/// At most `max_document_bytes`, not decoded. `name` is for messages.
[[nodiscard]] std::string read_bytes(std::istream& input, const std::string& name);
[[nodiscard]] std::string read_bytes(const std::filesystem::path& file);

/// Decoded, without the space and line ends around it, and not empty.
[[nodiscard]] std::string read_secret(const std::filesystem::path& file);

/// For this user alone. A crash leaves the whole file or none.
void write_privately(const std::filesystem::path& file, const std::string& text);

/// 256 random bits, in hexadecimal.
[[nodiscard]] std::string random_secret();

/// Reads the secret, after making up a random one that only this user can read if the file does not exist.
[[nodiscard]] std::string read_or_generate_secret(const std::filesystem::path& file);

}  // namespace mergebot::config
