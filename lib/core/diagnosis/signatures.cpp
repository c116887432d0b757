#include "core/diagnosis/signatures.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <cstdint>
#include <span>

#include "base/text.hpp"

namespace mergebot {
namespace {

constexpr std::size_t max_signature_bytes = 300;

struct Erasure {
  Erasure(const char* regex, const char* replacement) : pattern(regex, RE2::Latin1), rewrite(replacement) {}

  RE2 pattern;
  const char* rewrite;
};

std::span<const Erasure> name_erasures() {
  static const Erasure erasures[] = {
      // A file inside a temporary directory keeps its name. One directly in /tmp is random itself.
      {R"((^|[^\w.])(?:(?:/private|/var)?/tmp|/var/folders|[\w:./\\~-]*[/\\](?:_temp|Temp))(?:[/\\][^\s/\\'":]+)+[/\\])",
       R"(\1<tmp>/)"},
      {R"((^|[^\w.])(?:(?:/private|/var)?/tmp|[\w:./\\~-]*[/\\](?:_temp|Temp))[/\\][\w.-]+)", R"(\1<tmp>)"},
      {R"((?:(?:\b[A-Za-z]:)?[\w./\\-]*[/\\](?:_work|__w|runner[/\\]work)|\b[A-Z]:[/\\]a)(?:[/\\][\w.-]+){2}[/\\])",
       ""},
      // Jenkins names the work directory after the branch, Buildkite after the agent, and Gitea's runner at random.
      {R"([\w./-]*/(?:(?:jenkins\w*|agent)/workspace/[\w.@%-]+|buildkite[\w-]*/builds(?:/[\w.-]+){3}|hostexecutor)/)",
       ""},
      {R"(\btmp[a-z0-9_]{8}\b)", "<tmp>"},
      {R"(\b0x[[:xdigit:]]{9,}\b)", "<address>"},
      {R"([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})", "<id>"},
      {R"(\s+)", " "},
  };
  return erasures;
}

std::span<const Erasure> message_erasures() {
  static const Erasure erasures[] = {
      {R"((?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?|\d{4}-\d\d-\d\d)", "<time>"},
      {R"(\+?\b0x[[:xdigit:]]{5,}\b|\+0x[[:xdigit:]]+)", "<address>"},
      {R"([0-9a-f]{12,}|\b[a-z0-9]{32,}\b|\d{9,})", "<id>"},
      {R"((\b\d+\.\d+\.\d+\.\d+|localhost|\[::1?\]):\d+)", "<host>"},
      {R"((\.[A-Za-z]\w*)(?::\d+)+)", R"(\1)"},
      {R"((?i)\b(pid|tid|process|thread|worker|rank|shard|port|line|attempt|gpu|gw)[ =:#_-]*\d+(?: of \d+)?)", R"(\1)"},
      {R"(==\d+==| \d+/\d+\b)", ""},
      {R"(\b(?:\d+[hm])*\d+(?:\.\d+)? ?(?:[mnu]?s|secs?|(?:milli)?seconds?|mins?|minutes?|[KMGT]i?B|bytes)\b)",
       "<amount>"},
      {R"((^|[\s(\[,:]|[^=<>]=)-?\d+\.\d+(?:e[+-]?\d+)?($|[^.\w]|\.$|\.\s))", R"(\1<number>\2)"},
  };
  return erasures;
}

std::string erased(std::string text, std::span<const Erasure> erasures) {
  for (const auto& erasure : erasures) RE2::GlobalReplace(&text, erasure.pattern, erasure.rewrite);
  return text;
}

/// Two long texts may differ only at the end, so what is cut off is kept as a hash (FNV-1a, as it is stored).
std::string bounded_signature(std::string_view text) {
  if (text.size() <= max_signature_bytes) return one_line(text);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{} {:016x}", shorten(one_line(text), max_signature_bytes), hash);
}

}  // namespace

std::string stable_name(std::string_view text) {
  return bounded_signature(trim(erased(std::string(text), name_erasures())));
}

std::string stable_message(std::string_view text) {
  return bounded_signature(trim(erased(erased(std::string(text), name_erasures()), message_erasures())));
}

}  // namespace mergebot
