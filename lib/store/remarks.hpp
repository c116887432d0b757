#pragma once

#include "core/model/pull.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// A comment or a review: something that can hold commands.
struct Remark {
  bool is_review = false;
  std::int64_t forge_id = 0;
  int number = 0;
  std::string author;
  std::string body;
  std::string url;
  Sha reviewed_commit;
  Instant written_at;
  bool edited = false;
};

/// Its id, or nothing if it has been seen before.
[[nodiscard]] std::optional<std::int64_t> add_remark(Db& db, RepoId repo, const Remark& added);
[[nodiscard]] Remark remark(Db& db, std::int64_t id);

/// Counts a reply to somebody without write access, unless they have had `most` since `since`.
[[nodiscard]] bool take_outsider_reply(Db& db, std::string_view login, Instant now, Instant since, int most);

}  // namespace mergebot::store
