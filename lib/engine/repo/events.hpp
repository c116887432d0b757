#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/merge/merge.hpp"
#include "forge/event.hpp"
#include "store/landings.hpp"
#include "store/repos.hpp"
#include "store/reverts.hpp"

/// What one part of the engine tells the others. app/routing.cpp passes each on inside the transaction that announces
/// it, so those who hear it only write rows and schedule tasks.
namespace mergebot::engine {

// What has happened.

/// A webhook, once the local picture has taken it in.
struct Heard {
  const forge::Event& event;
};
/// The catch-up found a change to a PR of which no webhook told.
struct PullFound {
  const Pull& pull;
};
/// Something has changed that bears on the verdict of one PR or, for 0, of them all.
struct Revised {
  int pull = 0;
};
/// There is news of CI on this commit, from whatever source. This is the hot path.
struct CiChanged {
  const Sha& head;
};
/// The classes of this head's failures have changed, or a re-run has begun.
struct DiagnosisChanged {
  int pull = 0;
  const Sha& head;
};
/// The issues that excuse failures are no longer the same.
struct ExcusesChanged {};
/// The branch's tip is in the mirror. It need not have moved.
struct BranchSynced {
  const store::Repo& repo;
  const Settings& settings;
  const std::string& branch;
  const Sha& tip;
};
/// A round of the catch-up has ended, and the next is due after `interval`.
struct CaughtUp {
  const store::Repo& repo;
  const Settings& settings;
  Duration interval;
  bool at_rest = false;  // nothing was pushed, and no issue or PR has changed, since a round that was not at rest
};
/// The rules or settings of the repository, or of its owner, have a new version.
struct PolicyChanged {};
struct MergeChanged {
  int pull = 0;
  const std::optional<Merge>& before;
  const Merge& after;
};
struct LandingConfirmed {
  const store::Landing& landing;
};
struct RevertConfirmed {
  const store::Revert& revert;
  const store::Landing& landing;
};
/// A writer has asked for these labels on this very head, so they count as that person's.
struct LabelsVouched {
  int pull = 0;
  const Sha& head;
  const std::string& login;
  const Strings& labels;
};

// What is needed of a higher layer, or of another feature.

struct SyncWanted {
  const std::string& branch;
};
/// Of an active merge.
struct JudgementWanted {
  int pull = 0;
  bool afresh = false;
  std::optional<Instant> at;
};
struct LandingWanted {
  int pull = 0;
};
/// Of what a head's failures are compared with, logs or results are lacking.
struct DiagnosisWanted {
  int asked_on = 0;
  const std::vector<int>& pulls;
  const Sha& head;
  const std::string& branch;
  const Sha& merge_base;
  const std::vector<int>& fixes;
};
/// They are stored, and have yet to be started.
struct RerunsWanted {
  int pull = 0;
  const Sha& head;
};
/// By the bot itself, and only while `landed_commit` is the PR's latest, unreverted landing.
struct RevertWanted {
  RevertOrder order;
  Sha landed_commit;
};

using Event = std::variant<Heard, PullFound, Revised, CiChanged, DiagnosisChanged, ExcusesChanged, BranchSynced,
                           CaughtUp, PolicyChanged, MergeChanged, LandingConfirmed, RevertConfirmed, LabelsVouched,
                           SyncWanted, JudgementWanted, LandingWanted, DiagnosisWanted, RerunsWanted, RevertWanted>;

}  // namespace mergebot::engine
