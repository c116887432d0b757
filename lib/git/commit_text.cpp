#include "git/commit_text.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace mergebot::git {
namespace {

constexpr std::size_t fields_per_commit = 10;
constexpr std::int64_t last_second = 253'402'300'799;  // of the year 9999

/// Git has converted the commits that name their encoding. Like git, take what is still not UTF-8 for Latin-1.
std::string as_utf8(std::string_view bytes) {
  if (valid_utf8(bytes) == bytes) return std::string(bytes);
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | (byte >> 6));
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return text;
}

std::string zone_or_utc(std::string_view zone) {
  const bool valid = zone.size() == 5 && (zone[0] == '+' || zone[0] == '-') &&
                     zone.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return valid ? std::string(zone) : "+0000";
}

/// `date` is "1700000000 +0100", or empty if the commit's is malformed.
Signature parse_signature(std::string_view name, std::string_view email, std::string_view date) {
  std::int64_t seconds = 0;
  std::from_chars(date.data(), date.data() + date.size(), seconds);
  return {as_utf8(name), as_utf8(email),
          Instant(std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, last_second))),
          zone_or_utc(date.substr(date.find(' ') + 1))};
}

std::string identity_part(std::string text) {
  std::erase_if(text, [](char byte) { return byte == '<' || byte == '>' || byte == '\n' || byte == '\0'; });
  return std::string(trim(text));
}

std::string signature_line(std::string_view role, const Signature& who) {
  const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(who.time).time_since_epoch().count();
  return fmt::format("{} {} <{}> {} {}\n", role, identity_part(who.name), identity_part(who.email),
                     std::max<std::int64_t>(seconds, 0), zone_or_utc(who.zone));
}

}  // namespace

Strings log_arguments() {
  return {"log",          "-z",
          "--date=raw",   "--encoding=UTF-8",
          "--no-mailmap", "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%cn%x00%ce%x00%cd%x00%B"};
}

std::vector<Commit> parse_log(std::string_view output) {
  const auto fields = split(output, std::string_view("\0", 1));
  std::vector<Commit> commits;
  for (std::size_t at = 0; at + fields_per_commit <= fields.size(); at += fields_per_commit) {
    Commit commit{.id = Id(fields[at]),
                  .tree = Id(fields[at + 1]),
                  .author = parse_signature(fields[at + 3], fields[at + 4], fields[at + 5]),
                  .committer = parse_signature(fields[at + 6], fields[at + 7], fields[at + 8]),
                  .message = as_utf8(fields[at + 9])};
    for (const auto parent : split(fields[at + 2], " ")) {
      if (!parent.empty()) commit.parents.emplace_back(parent);
    }
    commits.push_back(std::move(commit));
  }
  return commits;
}

std::string commit_object(const Commit& commit) {
  std::string object = "tree " + commit.tree + "\n";
  for (const auto& parent : commit.parents) object += fmt::format("parent {}\n", parent);
  object += signature_line("author", commit.author) + signature_line("committer", commit.committer) + "\n";
  object += commit.message;
  std::erase(object, '\0');
  if (!object.ends_with('\n')) object += '\n';
  return object;
}

Id commit_id(const std::string& object) {
  const std::string stored = "commit " + std::to_string(object.size()) + '\0' + object;
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(stored.data()), stored.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace mergebot::git
