#include "policy/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace mergebot::policy {
namespace {

bool is_name_part(std::string_view part) {
  constexpr std::size_t longest_part = 100;
  return !part.empty() && part.size() <= longest_part && is_made_of(part, "._-");
}

}  // namespace

void check_repository_name(std::string_view name) {
  const auto parts = split(name, "/");
  if (parts.size() != 2 || !std::ranges::all_of(parts, is_name_part)) {
    throw InputError(fmt::format("\"{}\" is not a repository's name: write OWNER/NAME", shorten(one_line(name), 250)));
  }
}

void check_subject_name(std::string_view name) {
  if (!is_name_part(name)) check_repository_name(name);
}

bool is_owner(std::string_view subject) { return !contains(subject, "/"); }

std::string owner_of(std::string_view subject) { return std::string(subject.substr(0, subject.find('/'))); }

std::string home_of(std::string_view subject) { return owner_of(subject) + "/.github"; }

bool is_home(std::string_view repository) { return equals_ignoring_case(repository, home_of(repository)); }

}  // namespace mergebot::policy
