#pragma once

#include "core/labels/ci_tags.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// What label automation remembers of a PR or issue.
struct LabelSubject {
  bool open = true;
  Strings cc;              // the names that the bot put in the cc line
  std::string settled_as;  // a digest of the PR when nothing was left to do
};

[[nodiscard]] std::optional<LabelSubject> label_subject(Db& db, RepoId repo, int number);
/// Must come before anything else is stored about it. Also forgets those that closed more than 90 days ago.
void note_label_subject(Db& db, RepoId repo, int number, bool open, Instant now);
void save_cc_names(Db& db, RepoId repo, int number, const Strings& names);
void save_settled_as(Db& db, RepoId repo, int number, std::string_view digest);
/// False if it had been reminded already.
[[nodiscard]] bool mark_reminded(Db& db, RepoId repo, int number);

void note_labels_seen(Db& db, RepoId repo, int number, const Strings& labels);
[[nodiscard]] Strings labels_seen(Db& db, RepoId repo, int number);

void note_labelling(Db& db, RepoId repo, int pull, const Sha& head, const Labelling& labelling);
[[nodiscard]] std::vector<Labelling> labellings_of(Db& db, RepoId repo, int pull, const Sha& head);

[[nodiscard]] TagTargets ci_tags_of(Db& db, RepoId repo, int pull);
void save_ci_tags(Db& db, RepoId repo, int pull, const TagTargets& tags);
/// Those with a tag that exists, or may.
[[nodiscard]] std::vector<int> pulls_with_ci_tags(Db& db, RepoId repo);

}  // namespace mergebot::store
