#include "core/rebase/rebase_messages.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"
#include "core/gate/wording.hpp"

namespace mergebot::messages {
namespace {

std::string rebase_by_hand(ByHand how, const std::string& onto, std::string_view repository_url, int pull) {
  const auto fetch = fmt::format("git fetch {}.git {}\n", repository_url, shell_word(onto));
  switch (how) {
    case ByHand::rebase:
      return "To do it by hand, on the PR's branch:\n\n" +
             markdown::code_block(fetch + "git rebase FETCH_HEAD\ngit push --force-with-lease");
    case ByHand::merge:
      return "To bring it up to date by hand without rewriting it, on the PR's branch:\n\n" +
             markdown::code_block(fetch + "git merge FETCH_HEAD\ngit push");
    case ByHand::plain_stack:
      return "To rebase the whole stack by hand, on its topmost branch:\n\n" +
             markdown::code_block(fetch + "git rebase --update-refs FETCH_HEAD") +
             "\nThen push each of its branches with `git push --force-with-lease`.";
    case ByHand::ghstack:
      return "To do it by hand:\n\n" +
             markdown::code_block(fmt::format("ghstack checkout {}/pull/{}\n{}git rebase FETCH_HEAD\nghstack",
                                              repository_url, pull, fetch));
    case ByHand::nothing: break;
  }
  return "";
}

}  // namespace

std::string rebase_refused(const RebaseRefusal& refusal, const std::string& onto, std::string_view repository_url,
                           int pull) {
  const auto text =
      fmt::format("The PR was not rebased onto {}, and nothing was changed.\n\n- {}\n\n{}", markdown::code(onto),
                  join(refusal.causes, "\n- "), rebase_by_hand(refusal.by_hand, onto, repository_url, pull));
  return std::string(trim(text));
}

std::string rebase_failed(std::string_view why) { return fmt::format("### Rebase failed\n\n{}", why); }

std::string rebase_not_needed(const std::string& onto, const std::string& base, std::string_view handle) {
  auto text = fmt::format("No rebase is needed: this PR is already up to date with {}.", markdown::code(onto));
  if (onto == base) return text;
  return fmt::format("{} To rebase it onto its base, comment {}.", text,
                     markdown::code(fmt::format("@{} rebase -b {}", handle, shell_word(base))));
}

std::string rebased(const Rebase& rebase, const BranchMove& move, std::string_view pull_url) {
  auto text =
      fmt::format("### Rebased\n\n{} is now on {} at {}; its head went from {} to {}.", markdown::code(move.branch),
                  markdown::code(rebase.onto), short_sha(rebase.onto_tip), short_sha(move.from), short_sha(move.to));
  if (const int asked_on = rebase.moves.back().pull; move.pull != asked_on) {
    text += fmt::format(" This was asked for on #{}, above it in its stack.", asked_on);
  }
  if (rebase.dropped > 0) {
    text += fmt::format(" Left out: {} with nothing left to change.",
                        counted_noun(static_cast<std::size_t>(rebase.dropped), "commit"));
  }
  if (rebase.carried) text += " What had been changed in merge commits is kept in a last commit of its own.";
  if (!rebase.within_base) text += " The PR now also holds commits of that branch that its base lacks.";
  const auto update = rebase.moves.size() > 1 ? fmt::format("ghstack checkout {}", pull_url) : "git pull --rebase";
  return fmt::format("{}\n\nBefore you add to it, update your copy with {}.", text, markdown::code(update));
}

}  // namespace mergebot::messages
