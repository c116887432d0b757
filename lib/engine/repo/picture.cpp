#include "engine/repo/picture.hpp"

#include "engine/repo/inbox.hpp"
#include "engine/repo/merges.hpp"
#include "store/ci.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/remarks.hpp"
#include "store/reviews.hpp"

namespace mergebot::engine {
namespace {

using forge::PullAction;

constexpr Duration routine_news_delay = std::chrono::seconds(1);

/// Passes on the routine news of one commit's jobs, all together.
struct PassOnCiNews {
  static constexpr Kind kind{.name = "ci_news", .lane = {"ci_news"}};
  Sha head;
  void fields(auto& each) { each("head", head); }
};

Step pass_on_ci_news(const Repo& /*repo*/, const PassOnCiNews& task, Run& run) {
  return run.done([&](const Transaction& tx) { tx.announce(CiChanged{task.head}); }, store::Durability::deferred);
}

/// Nearly all webhooks are of this kind, and few merges can land before the run has ended.
void tell_of_harmless_jobs(const Transaction& tx, const Sha& head, std::int64_t suite) {
  if (!store::run_is_pending(tx.db, {tx.repo, head, suite})) return tx.announce(CiChanged{head});
  tx.schedule_if_absent(PassOnCiNews{head}, tx.now + routine_news_delay);
}

/// True if it had not been seen before.
bool record_remark(const Transaction& tx, store::Remark remark) {
  if (!contains(remark.body, "@")) remark.body.clear();
  const auto id = store::add_remark(tx.db, tx.repo, remark);
  if (id && !remark.body.empty()) tx.schedule(ReadRemark{remark.number, *id});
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
    if (news.action == PullAction::opened || news.action == PullAction::pushed) {
      store::note_head_push(tx.db, tx.repo, pull.number,
                            {.after = pull.head, .pusher = event.sender, .time = pull.updated_at});
    }
    if (news.former_base) {
      store::note_base_change(tx.db, tx.repo, pull.number,
                              {pull.updated_at, news.former_base->branch, news.former_base->tip});
    }
    const bool own_label = news.label == merging_label && known && known->head == pull.head;
    if (!own_label) reconsider(tx, pull.number);
  }

  void operator()(const forge::IssueChanged& news) const {
    if (may_change_a_freeze(news)) reconsider_all(tx);
  }

  void operator()(const forge::Pushed& news) const {
    if (news.branch == event.repository.default_branch || store::has_merge_onto(tx.db, tx.repo, news.branch)) {
      tx.announce(SyncWanted{news.branch});
    }
  }

  void operator()(const WorkflowRun& run) const {
    if (store::note_ci(tx.db, tx.repo, run)) tx.announce(CiChanged{run.head});
  }

  void operator()(const CheckRun& check) const {
    if (!store::note_ci(tx.db, tx.repo, check)) return;
    is_harmless(check) ? tell_of_harmless_jobs(tx, check.head, check.suite_id) : tx.announce(CiChanged{check.head});
  }

  void operator()(const CommitStatus& status) const {
    if (store::note_ci(tx.db, tx.repo, status)) tx.announce(CiChanged{status.head});
  }

  void operator()(const forge::CiTouched& /*hint*/) const {}
  void operator()(const forge::RepositoryChanged& /*news*/) const {}
};

}  // namespace

void record_webhook(const Transaction& tx, const forge::Event& event) {
  std::visit(Recorder{tx, event}, event.what);
  tx.announce(Heard{event});
}

void record_comment(const Transaction& tx, const Comment& comment) {
  record_remark(tx, {false, comment.id, comment.issue, comment.author, comment.body, comment.url, "",
                     comment.created_at, comment.updated_at > comment.created_at});
}

void record_review(const Transaction& tx, int pull, const Review& review) {
  if (record_remark(tx, remark_of_review(pull, review, false))) reconsider(tx, pull);
}

bool may_change_a_freeze(const forge::IssueChanged& news) {
  return includes_ignoring_case(news.issue.labels, freeze_label) || equals_ignoring_case(news.label, freeze_label);
}

void record_pull(const Transaction& tx, const Pull& pull) {
  if (!store::note_pull(tx.db, tx.repo, pull)) return;
  reconsider(tx, pull.number);
  tx.announce(PullFound{pull});
}

void record_ci(const Transaction& tx, const Sha& head, const CiReport& report) {
  if (store::note_ci(tx.db, tx.repo, report)) tx.announce(CiChanged{head});
}

CiReport fresh_ci(const Repo& repo, forge::CiResults& ci, const Sha& head) {
  auto report = ci.ci(head);
  repo.write([&](const Transaction& tx) { record_ci(tx, head, report); });
  return report;
}

bool is_harmless(const CheckRun& check) {
  return check.outcome == Outcome::pending || check.outcome == Outcome::success || check.outcome == Outcome::skipped;
}

void record_jobs_set_aside(const Records& records, store::Db& db) {
  for (const auto& suite : store::note_jobs_set_aside(db))
    tell_of_harmless_jobs(records.about(db, suite.repo), suite.head, suite.id);
}

void release_ci_news(store::Db& db, Instant now) {
  store::release_imminent_tasks(db, PassOnCiNews::kind.name, now, routine_news_delay);
}

Duties<Repo> picture_duties() { return {{pass_on_ci_news}}; }

}  // namespace mergebot::engine
