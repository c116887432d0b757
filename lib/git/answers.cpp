#include "git/answers.hpp"

#include <algorithm>
#include <initializer_list>

namespace mergebot::git {
namespace {

using Phrases = std::initializer_list<std::string_view>;

constexpr std::size_t max_reason_bytes = 1000;

bool mentions(std::string_view text, Phrases phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(text, phrase); });
}

/// Git puts "remote: " before a server's lines, so these are its own words.
bool has_line_starting(std::string_view text, Phrases starts) {
  return std::ranges::any_of(split_lines(text), [&](std::string_view line) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return line.starts_with(start); });
  });
}

void add_once(Strings& items, std::string_view item) {
  if (!item.empty() && !includes(items, item)) items.emplace_back(item);
}

Strings remote_lines(std::string_view errors) {
  constexpr std::string_view mark = "remote:";
  Strings lines;
  for (const auto line : split_lines(errors)) {
    if (line.starts_with(mark)) add_once(lines, trim(line.substr(mark.size())));
  }
  return lines;
}

/// The last column of each "!<tab>from:to<tab>[rejected] (reason)".
Strings rejections(std::string_view output) {
  Strings found;
  for (const auto line : split_lines(output)) {
    const auto tab = line.find('\t', 2);
    if (line.starts_with("!\t") && tab != std::string_view::npos) add_once(found, line.substr(tab + 1));
  }
  return found;
}

std::optional<PushStatus> classify_rejection(std::string_view words, const forge::Causes& causes) {
  using forge::Cause;
  for (const Cause cause : causes) {
    if (cause == Cause::holds_secret || cause == Cause::too_many_refs) return PushStatus::denied;
    if (cause == Cause::needs_workflows || cause == Cause::workflows_undecided) return PushStatus::needs_workflows;
    if (is_protection(cause)) return PushStatus::protected_branch;
  }
  // "a/b" cannot be made beside "a". That is reported as a failure to lock, but it is no race.
  if (mentions(words, {"exists; cannot create", "cannot process '"})) return PushStatus::denied;
  if (mentions(words, {"(non-fast-forward)", "(fetch first)", "(stale info)", "(already exists)", "cannot lock ref",
                       "failed to lock", "failed to update ref", "atomic transaction failed", "but expected",
                       "reference already exists", "incorrect old value"})) {
    return PushStatus::moved;
  }
  if (mentions(words, {"[remote failure]", "Internal Server Error", "error in commit_refs", "unpacker error",
                       "(failure)", "(failed)"})) {
    return std::nullopt;
  }
  return PushStatus::denied;
}

}  // namespace

std::string summarize(std::string_view errors) {
  Strings lines;
  for (const auto line : split_lines(errors)) {
    if (!line.starts_with("hint:")) add_once(lines, trim(line));
  }
  return shorten(one_line(join(lines, " ")), max_reason_bytes);
}

bool shows_damage(std::string_view errors) {
  return has_line_starting(
      errors, {"error: inflate:", "error: object file ", "error: corrupt loose object", "fatal: loose object ",
               "fatal: packed object ", "error: packfile ", "error: index file ", "error: non-monotonic index",
               "error: wrong index ", "error: failed to read delta", "error: unable to unpack ",
               "error: Could not read ", "fatal: Failed to traverse parents", "fatal: bad tree object",
               "fatal: unable to read tree", "fatal: bad object refs/"});
}

bool shows_shortage(std::string_view errors) {
  return mentions(errors, {"No space left on device", "Disk quota exceeded", "Out of memory", "Cannot allocate memory",
                           "Too many open files", "Resource temporarily unavailable", "Out of diskspace"});
}

bool shows_refused_credentials(std::string_view errors) {
  return has_line_starting(errors, {"fatal: could not read Username", "fatal: could not read Password",
                                    "fatal: Authentication failed", "error: RPC failed; HTTP 401"});
}

bool shows_refused_access(std::string_view errors) {
  return has_line_starting(errors, {"fatal: repository '"}) ||
         mentions(errors, {"returned error: 403", "returned error: 404", "does not appear to be a git repository"});
}

bool shows_new_credentials(std::string_view errors, const Remote& remote) {
  if (!shows_refused_access(errors)) return false;
  return contains(errors, "returned error: 403") ? remote.may_lack_grants : remote.may_be_unknown;
}

bool shows_remote_lacks_object(std::string_view errors) {
  return mentions(errors, {"not our ref", "couldn't find remote ref", "no such remote ref", "unadvertised object"});
}

bool shows_missing_blob(std::string_view errors) {
  return has_line_starting(errors, {"fatal: unable to read ", "fatal: unable to get type of object",
                                    "fatal: could not fetch ", "fatal: missing blob object"});
}

std::optional<PushResult> push_refusal(std::string_view output, std::string_view errors) {
  const Strings rejected = rejections(output);
  if (rejected.empty()) {
    if (shows_refused_access(errors))
      return PushResult{PushStatus::denied, summarize(errors), {forge::Cause::not_allowed}};
    return std::nullopt;
  }
  Strings lines = remote_lines(errors);
  lines.insert(lines.end(), rejected.begin(), rejected.end());
  const std::string words = join(lines, "\n");
  auto causes = forge::causes_in(words);
  const auto status = classify_rejection(words, causes);
  if (!status) return std::nullopt;
  return PushResult{*status, summarize(words), std::move(causes)};
}

}  // namespace mergebot::git
