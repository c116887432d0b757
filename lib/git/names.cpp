#include "git/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "git/mirror.hpp"

namespace mergebot::git {
namespace {

constexpr std::size_t max_ref_bytes = 1024;
constexpr std::size_t max_path_bytes = 4096;
constexpr std::size_t max_directory_bytes = 240;

std::string quoted_name(std::string_view name) { return "\"" + shorten(one_line(name), 100) + "\""; }

}  // namespace

bool is_id(std::string_view text) {
  return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void require_id(const std::string& id) {
  if (!is_id(id)) throw InputError(quoted_name(id) + " is not a full git object id.");
}

bool valid_ref_name(const std::string& name) {
  if (name.empty() || name.size() > max_ref_bytes || name == "@" || name == "HEAD") return false;
  if (name.starts_with('-') || name.ends_with('.') || contains(name, "..") || contains(name, "@{")) return false;
  if (name.find_first_of("~^:?*[\\\x7f") != std::string::npos) return false;
  if (std::ranges::any_of(name, [](unsigned char byte) { return byte <= ' '; })) return false;
  return std::ranges::none_of(split(name, "/"), [](std::string_view part) {
    return part.empty() || part.starts_with('.') || part.ends_with(".lock");
  });
}

void require_full_ref(const std::string& ref) {
  if (!ref.starts_with("refs/") || !valid_ref_name(ref)) {
    throw InputError(quoted_name(ref) + " is not the full name of a git ref.");
  }
}

bool is_tree_path(std::string_view path) {
  if (path.empty() || path.size() > max_path_bytes || path.find('\0') != std::string_view::npos) return false;
  return std::ranges::none_of(split(path, "/"),
                              [](std::string_view part) { return part.empty() || part == "." || part == ".."; });
}

std::string directory_name(const std::string& mirror) {
  std::string name;
  for (const char byte : mirror) {
    const bool plain = is_made_of({&byte, 1}, "-_.");
    name += plain ? std::string(1, byte) : fmt::format("%{:02x}", static_cast<unsigned char>(byte));
  }
  if (name.empty() || name.size() > max_directory_bytes) {
    throw InputError(quoted_name(mirror) + " is too short or too long to name a mirror.");
  }
  return name + ".git";
}

}  // namespace mergebot::git
