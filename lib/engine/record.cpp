#include "engine/record.hpp"

#include "engine/branches.hpp"
#include "engine/catch_up.hpp"
#include "engine/ci_news.hpp"
#include "engine/commands.hpp"
#include "engine/features.hpp"
#include "engine/merging.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/remarks.hpp"
#include "store/repos.hpp"
#include "store/reviews.hpp"

namespace mergebot::engine {
namespace {

using forge::PullAction;

/// True if it had not been seen before.
bool record_remark(const Transaction& tx, store::Remark remark) {
  if (!contains(remark.body, "@")) remark.body.clear();
  const auto id = store::add_remark(tx.db, tx.repo, remark);
  if (id && !remark.body.empty()) tx.schedule(remark_task, remark.number, {{"remark", std::to_string(*id)}});
  return id.has_value();
}

/// A review that was dismissed before the bot saw it no longer stands for its writer's wish either.
store::Remark remark_of_review(int pull, const Review& review, bool edited) {
  return {true,
          review.id,
          pull,
          review.reviewer,
          review.body,
          review.url,
          review.commit,
          review.submitted_at,
          edited || review.state == ReviewState::dismissed};
}

/// Takes in one webhook's news.
struct Recorder {
  const Transaction& tx;
  const forge::Event& event;

  void operator()(const forge::CommentCreated& news) const { record_comment(tx, news.comment); }

  void operator()(const forge::ReviewChanged& news) const {
    store::note_pull(tx.db, tx.repo, news.pull);
    if (news.submitted) {
      store::note_review_base(tx.db, tx.repo, news.review.id, news.pull.base_sha);
      record_review(tx, news.pull.number, news.review);
    } else {
      // Somebody else may have edited it, so the catch-up must not take its text for the reviewer's.
      record_remark(tx, remark_of_review(news.pull.number, news.review, true));
    }
    reconsider(tx, news.pull.number);
  }

  void operator()(const forge::PullChanged& news) const {
    const auto& pull = news.pull;
    const auto known = store::known_pull(tx.db, tx.repo, pull.number);
    store::note_pull(tx.db, tx.repo, pull);
    if (news.action == PullAction::opened)
      store::note_head_arrival(tx.db, tx.repo, pull.number, pull.head, pull.created_at);
    if (news.action == PullAction::pushed)
      store::note_head_arrival(tx.db, tx.repo, pull.number, pull.head, pull.updated_at);
    if (news.former_base) {
      store::note_base_change(tx.db, tx.repo, pull.number,
                              {pull.updated_at, news.former_base->branch, news.former_base->tip});
    }
    const bool own_label = news.label == merging_label && known && known->head == pull.head;
    if (!own_label) reconsider(tx, pull.number);
  }

  void operator()(const forge::IssueChanged& news) const {
    if (includes_ignoring_case(news.issue.labels, freeze_label) || equals_ignoring_case(news.label, freeze_label)) {
      reconsider_all(tx);
    }
  }

  void operator()(const forge::Pushed& news) const {
    if (news.branch == event.repository.default_branch || store::has_merge_onto(tx.db, tx.repo, news.branch)) {
      tx.schedule(sync_branch_task, 0, {{"branch", news.branch}});
    }
  }

  void operator()(const WorkflowRun& run) const { record_ci(tx, run); }
  void operator()(const CheckRun& check) const { record_ci(tx, check); }
  void operator()(const CommitStatus& status) const { record_ci(tx, status); }
  void operator()(const forge::RepositoryChanged& /*news*/) const {}
};

}  // namespace

store::RepoId EventRecorder::record_repository(forge::Repository remote, std::string_view delivery) const {
  const auto now = services_.clock.now();
  // A late webhook must not open a private repository's pages, so only the catch-up makes one public again.
  if (const auto was = store::repo_with_forge_id(db_, remote.id)) remote.is_private |= was->remote.is_private;
  const auto sighting = store::note_repo(db_, remote, now);
  if (sighting.first) {
    const Transaction tx{db_, sighting.repo, now, delivery};
    tx.schedule(catch_up_task, 0, {}, now + services_.options.reconcile_interval);
    // The first fetch is the slow one, so it is best done before anybody waits for it.
    if (!remote.default_branch.empty()) tx.schedule(sync_branch_task, 0, {{"branch", remote.default_branch}});
  }
  return sighting.repo;
}

void EventRecorder::record(const forge::Event& event, std::string_view delivery) {
  if (!previous_ || previous_->first != event.repository) {
    previous_.emplace(event.repository, record_repository(event.repository, delivery));
  }
  const Transaction tx{db_, previous_->second, services_.clock.now(), delivery};
  std::visit(Recorder{tx, event}, event.what);
  tell_features(&Feature::heard, tx, event);
}

void record_comment(const Transaction& tx, const Comment& comment) {
  record_remark(tx, {false, comment.id, comment.issue, comment.author, comment.body, comment.url, "",
                     comment.created_at, comment.updated_at > comment.created_at});
}

void record_review(const Transaction& tx, int pull, const Review& review) {
  if (record_remark(tx, remark_of_review(pull, review, false))) reconsider(tx, pull);
}

void record_pull(const Transaction& tx, const Pull& pull) {
  if (!store::note_pull(tx.db, tx.repo, pull)) return;
  reconsider(tx, pull.number);
  tell_features(&Feature::found_pull, tx, pull);
}

}  // namespace mergebot::engine
